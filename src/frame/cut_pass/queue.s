@ Cuts the sprites of the queue, in ARM code in IWRAM, until one needs more than the usual.
@ queue.rs and update.rs have the readable twins, and asm.rs the layouts.

    .syntax unified
    .section .iwram.dimetric.cut_queue, "ax", %progbits
    .arm
    .balign 4
    .global dimetric_cut_queue
    .type dimetric_cut_queue, %function

    .equ DIMETRIC_OUT_OF_TIME, 1 << 8
    .equ DIMETRIC_UNTRACED, 2 << 8
    .equ DIMETRIC_CLEAR, 3 << 8
    .equ DIMETRIC_PARTIAL, 4 << 8
    .equ DIMETRIC_HIDDEN, 5 << 8

@ Puts the sprite at \place of the list in r4 and its number in r9. Equal if it is stale, and of the
@ urgency in r3.
.macro dimetric_is_due place
    ldrb    r9, [r7, \place]
    add     r4, r2, r9, lsl #5
    ldrb    r12, [r4, #(QUEUE_SHAPE + 3)]
    and     r12, r12, #(QUEUE_URGENCY >> 24)
    movs    r12, r12, lsr #1
    addcs   r12, r12, #QUEUE_HURRIED
    ldrb    lr, [r4, #QUEUE_RANK]
    add     r12, r12, lr, lsl #1
    cmp     r12, r3
    ldrbeq  lr, [r4, #QUEUE_FLAGS]
    andeq   r12, lr, #QUEUE_STALE
    cmpeq   r12, #QUEUE_STALE
.endm

@ Takes from r8 a footprint's first cell and the low bits of its last, as `LevelSpot` has them.
.macro dimetric_span at, first, last
    sub     r12, \at, r3
    and     r12, r12, #0xFF000
    eor     r8, r8, r12, \first
    add     r12, \at, r3
    sub     r12, r12, #1
    and     r12, r12, #0x7000
    eors    r8, r8, r12, \last
.endm

.macro dimetric_call routine
    mov     lr, pc
    bx      \routine
.endm

@ r4: the sprite; r5: its appearance; r6: the time; r10: the queue; r11: the job.
dimetric_cut_queue:
    push    {r3-r11, lr}
    mov     r11, r0
    mov     r10, r1
.Lqueue_next:
    ldmia   r11, {r2, r5, r7, r12}      @ the sprites, the appearances, the list and the clock
    ldrh    r6, [r12]
    cmp     r6, #160
    subhs   r6, r6, #QUEUE_LINES
    ldmia   r10, {r0, r1, r3, r8}       @ the first place, the end, the urgency and the screen's top
    sub     r0, r0, #1
.Lqueue_first:
    add     r0, r0, #1
    cmp     r0, r1
    movhs   r0, #0
    bhs     .Lqueue_leave
    dimetric_is_due r0
    bne     .Lqueue_first
    ldr     r12, [r10, #QUEUE_DEADLINE]
    cmp     r6, r12
    ldrge   r12, [r10, #QUEUE_CUTS]
    cmpge   r12, #QUEUE_FEWEST_CUTS
    movge   r0, #DIMETRIC_OUT_OF_TIME
    bge     .Lqueue_leave
    ldrsh   r12, [r4, #QUEUE_PLACED]
    sub     r8, r12, r8
    ldrb    r12, [r4, #(QUEUE_SIZE + 1)]
    add     r8, r8, r12
    cmp     r8, r6
    addle   r0, r0, #1
    ble     .Lqueue_chosen
.Lqueue_last:
    sub     r1, r1, #1
    dimetric_is_due r1
    bne     .Lqueue_last

.Lqueue_chosen:                         @ lr: its flags
    stmia   r10, {r0, r1}
    add     r5, r5, r9, lsl #5
    and     r0, lr, #(QUEUE_MASKED | QUEUE_UNUSUAL)
    cmp     r0, #QUEUE_MASKED
    bne     .Lqueue_untraced
    add     r0, r5, #QUEUE_STEP
    ldmia   r0, {r7-r9}                 @ the step, the level spot, and the radius and silhouette
    ldmia   r4, {r1-r3}
    add     r0, r3, #128
    mov     r0, r0, asr #8              @ the foot's height
    ands    r3, r9, #0xFF
    mov     r3, r3, lsl #8
    moveq   r3, #1
    eor     r8, r8, r0, lsl #22
    dimetric_span r1, "lsl #2", "lsr #1"
    dimetric_span r2, "lsr #9", "lsr #12"
    mov     r8, r0
    bne     .Lqueue_find_floor
.Lqueue_card:                           @ r0: its floor; r8: the foot's height
    bic     lr, r0, r0, asr #31
    ldr     r1, [r4, #QUEUE_PLACED]
    mov     r3, r1, lsl #16
    mov     r2, r3, asr #16
    sub     r1, r1, r2
    orr     r3, r1, r3, lsr #16         @ the picture's corner
    ldrsb   r0, [r4, #QUEUE_CORNER_Y]
    sub     r12, r8, r0
    add     r12, r12, r2                @ the card's depth
    ldrb    r0, [r4, #QUEUE_FLAGS]
    tst     r0, #QUEUE_LYING
    movne   r12, #0xFF000000
    push    {r12, lr}
    ldr     r8, [r7, #QUEUE_OPAQUE]
    add     lr, r2, r8, lsr #24
    and     r12, r8, #0xFF0000
    add     r12, r12, r1
    mov     r12, r12, asr #16
    and     r0, r8, #0xFF
    add     r0, r0, r1, asr #16
    and     r8, r8, #0xFF00
    add     r8, r2, r8, lsr #8
    push    {r0, r8, r12, lr}
    add     r1, r11, #JOB_GRID
    ldmia   r1, {r1, r8, r12}           @ the grid, the stencil and the trace
    str     r3, [r8]
    add     r2, r8, #8
    mov     r0, sp
    dimetric_call r12
    add     sp, sp, #24
    cmn     r0, #1
    beq     .Lqueue_untraced
    ldr     r1, [r10, #QUEUE_CUTS]
    add     r1, r1, #1
    str     r1, [r10, #QUEUE_CUTS]
    movs    r1, r0, lsr #3
    beq     .Lqueue_clear
    str     r1, [r8, #4]
    bcc     .Lqueue_hidden

    ldr     r8, [r11, #JOB_ALLOCATOR]
    ldrh    r3, [r4, #QUEUE_TILES]
    mov     r0, r3, lsr #12
    add     r0, r8, r0, lsl #2
    ldr     r0, [r0, #QUEUE_BANKS]
    ldr     r1, [r5, #QUEUE_PALETTE]
    cmp     r0, r1
    tsteq   r9, #0xFF00
    bne     .Lqueue_partial
    ldrh    r2, [r4, #QUEUE_SIZE]
    and     r0, r2, #0xFF
    mov     r9, r2, lsr #11
    mul     r9, r0, r9
    mov     r9, r9, lsr #3              @ its tiles
    ldr     r0, [r5]
    ldr     r1, [r7]
    ldr     r7, [r7, #QUEUE_TIMING]
    add     r0, r0, r1
    tst     r7, #0xFF0000
    addne   r0, r0, r9, lsl #5          @ the picture as it is shown
    push    {r0, r2}
    and     r0, r7, #0xC0000000
    and     r7, r7, #0x30000000
    mov     r7, r7, lsl #2
    orr     r7, r7, r0, lsr #16         @ its shape
    ldr     r0, [r4, #QUEUE_SHAPE]
    bic     r0, r0, #QUEUE_URGENCY
    ldrb    r1, [r4, #QUEUE_FLAGS]
    mvn     r1, r1
    tst     r1, #QUEUE_CUT
    cmpeq   r0, r7
    bne     .Lqueue_new_block
    mov     r0, r3, lsl #22
    mov     r0, r0, lsr #22
    ldrsh   r1, [r5, #QUEUE_SHOWN]
    add     r1, r1, r2, lsr #8
    ldr     r2, [r10, #QUEUE_TOP_FOR_TILES]
    add     r2, r2, r6
    cmp     r1, r2
    ble     .Lqueue_at_once
    ldr     r1, [r8]
    ldr     r2, [r10, #QUEUE_SPARE]
    cmp     r1, r2
    blt     .Lqueue_in_vblank
.Lqueue_new_block:
    mov     r0, r8
    mov     r1, r9
    ldr     r12, [r11, #JOB_TAKE]
    dimetric_call r12
    cmp     r0, #0
    blt     .Lqueue_no_room
    ldrh    r3, [r4, #QUEUE_TILES]
    and     r3, r3, #0xFC00
    orr     r3, r3, r0
    strh    r3, [r4, #QUEUE_TILES]
.Lqueue_at_once:                        @ r0: the first tile
    ldr     r1, [r11, #JOB_MEMORY]
    add     r1, r1, r0, lsl #5
.Lqueue_apply:                          @ r1: where to write
    str     r7, [r4, #QUEUE_SHAPE]
    ldrb    r0, [r4, #QUEUE_FLAGS]
    bic     r0, r0, #(QUEUE_STALE | QUEUE_ABSENT)
    orr     r0, r0, #QUEUE_CUT
    strb    r0, [r4, #QUEUE_FLAGS]
    pop     {r0, r3}
    ldr     r2, [r11, #JOB_STENCIL]
    bl      dimetric_apply
    ldr     r0, [r11, #JOB_RECUT]
    add     r0, r0, #1
    str     r0, [r11, #JOB_RECUT]
.Lqueue_shown:
    ldr     r0, [r4, #QUEUE_PLACED]
    ldr     r1, [r4, #QUEUE_SIZE]
    add     r5, r5, #QUEUE_SHOWN
    stmia   r5, {r0, r1}
    b       .Lqueue_next

.Lqueue_in_vblank:
    ldr     r2, [r11, #JOB_LATE]
    ldr     r1, [r2]
    add     r3, r1, r9, lsl #3
    ldr     r12, =QUEUE_LATE_WORDS
    cmp     r3, r12
    bhs     .Lqueue_no_room
    add     r3, r3, #1
    str     r3, [r2]
    add     r1, r2, r1, lsl #2
    add     r0, r9, r0, lsl #16
    mov     r0, r0, lsl #3
    str     r0, [r1, #4]
    add     r1, r1, #8
    b       .Lqueue_apply

.Lqueue_find_floor:
    mov     r0, r4
    mov     r1, r5
    add     r2, r11, #JOB_TERRAIN
    ldmia   r2, {r2, r12}
    adr     lr, .Lqueue_card
    bx      r12

.Lqueue_hidden:
    tst     r9, #0xFF00
    movne   r0, #DIMETRIC_HIDDEN
    bne     .Lqueue_stop
    ldrb    r0, [r4, #QUEUE_FLAGS]
    bic     r0, r0, #(QUEUE_STALE | QUEUE_CUT)
    orr     r0, r0, #QUEUE_ABSENT
    strb    r0, [r4, #QUEUE_FLAGS]
    mov     r0, #0
    str     r0, [r4, #QUEUE_SHAPE]
    b       .Lqueue_next

.Lqueue_clear:
    mov     r0, r4
    mov     r1, r5
    add     r2, r11, #JOB_SHARED
    ldmia   r2, {r2, r3, r12}
    dimetric_call r12
    cmp     r0, #0
    bne     .Lqueue_shown
    mov     r0, #DIMETRIC_CLEAR
    b       .Lqueue_stop
.Lqueue_untraced:
    mov     r0, #DIMETRIC_UNTRACED
    b       .Lqueue_stop
.Lqueue_no_room:
    add     sp, sp, #8
.Lqueue_partial:
    mov     r0, #DIMETRIC_PARTIAL
.Lqueue_stop:
    ldrb    r1, [r4, #(QUEUE_FLAGS - 1)]
    orr     r0, r0, r1
.Lqueue_leave:
    pop     {r3-r11, lr}
    bx      lr
    .pool
    .size dimetric_cut_queue, . - dimetric_cut_queue
    .thumb
    .text
