@ The cut pass for the usual kind of sprite, in ARM code in IWRAM. masks.rs, queue.rs, update.rs and
@ waiting.rs have the readable twins, and asm.rs the layouts.
@
@ In the first two routines, r4 is a sprite, r5 its appearance and r11 the job, and the stack starts with a card.

    .syntax unified

.macro dimetric_call routine
    mov     lr, pc
    bx      \routine
.endm

@ From the last word of a step, the shape in attributes 0 and 1.
.macro dimetric_shape timing, spare
    and     \spare, \timing, #0xC0000000
    and     \timing, \timing, #0x30000000
    mov     \timing, \timing, lsl #2
    orr     \timing, \timing, \spare, lsr #16
.endm

.macro dimetric_note_shown
    ldr     r0, [r4, #PASS_PLACED]
    ldr     r1, [r4, #PASS_SIZE]
    add     r5, r5, #PASS_SHOWN
    stmia   r5, {r0, r1}
.endm

    .section .iwram.dimetric.find_masks, "ax", %progbits
    .arm
    .balign 4
    .global dimetric_find_masks
    .type dimetric_find_masks, %function

@ r0: the job; r1: the list; r2: the bits of the greatest height that is below the view's top.
@ r6: the bits of the urgencies; r7: that height; r8: the end of the list; r9, r10: the next to write
@ and to read.
dimetric_find_masks:
    push    {r1, r4-r11, lr}
    sub     sp, sp, #24
    mov     r11, r0
    mov     r7, r2
    ldr     r8, [r1], #4
    add     r8, r1, r8, lsl #1
    mov     r9, r1
    mov     r10, r1
    mov     r6, #0
.Lmasks_sprite:
    ldrb    r0, [r10], #2
    ldmia   r11, {r4, r5, r12}          @ the sprites, the appearances and the followed sprite
    add     r4, r4, r0, lsl #5
    add     r5, r5, r0, lsl #5
    ldrb    r1, [r4, #PASS_FLAGS]
    tst     r1, #(PASS_MASKED | PASS_ABSENT)
    bne     .Lmasks_was_hidden
.Lmasks_ask:
    ldr     r2, [r4, #8]
    cmp     r2, r7
    ble     .Lmasks_low
    bl      dimetric_share
    bne     .Lmasks_hurry
.Lmasks_next:
    cmp     r10, r8
    bne     .Lmasks_sprite
    add     sp, sp, #24
    pop     {r1}
    sub     r9, r9, r1
    sub     r9, r9, #4
    mov     r9, r9, lsr #1
    str     r9, [r1]
    mov     r0, r6
    pop     {r4-r11, lr}
    bx      lr

.Lmasks_hurry:
    ldrb    r0, [r4, #(PASS_SHAPE + 3)]
    orr     r0, r0, #(PASS_HURRIED >> 24)
    strb    r0, [r4, #(PASS_SHAPE + 3)]
    ldrb    r3, [r4, #PASS_RANK]
    mov     r2, #PASS_HURRIED_URGENCY
    b       .Lmasks_keep

.Lmasks_was_hidden:
    tst     r1, #(PASS_CUT | PASS_ABSENT)
    tstne   r1, #PASS_MASKED
    beq     .Lmasks_was_shared
.Lmasks_masked:                         @ r12: the followed sprite
    orr     r1, r1, #(PASS_MASKED | PASS_STALE)
    strb    r1, [r4, #PASS_FLAGS]
    ldrb    r3, [r4, #PASS_RANK]
    ldrb    r0, [r4, #(PASS_SHAPE + 3)]
    cmp     r12, r4
    cmpne   r3, #PASS_IMPORTANT
    beq     .Lmasks_hurry
    ands    r2, r1, #PASS_LARGE
    tsteq   r0, #(PASS_HURRIED >> 24)
    bne     .Lmasks_hurry
.Lmasks_keep:                           @ r0: its waits; r2: its urgency without those; r3: its rank
    and     r0, r0, #(PASS_URGENCY >> 24)
    add     r2, r2, r0, lsr #1
    add     r2, r2, r3, lsl #1
    ldrb    r0, [r10, #-2]
    orr     r0, r0, r2, lsl #8
    strh    r0, [r9], #2
    mov     r1, #1
    orr     r6, r6, r1, lsl r2
    cmp     r10, r8
    bne     .Lmasks_sprite
    b       .Lmasks_next

.Lmasks_was_shared:
    tst     r1, #PASS_MASKED
    bicne   r1, r1, #PASS_MASKED
    orrne   r1, r1, #PASS_STALE
    strbne  r1, [r4, #PASS_FLAGS]
    bne     .Lmasks_ask
    ldr     r2, [r4, #PASS_SHAPE]       @ Or else it was not in the last frame.
    tst     r2, #0xFF
    moveq   r2, #PASS_HURRIED
    subne   r2, r2, #1
    str     r2, [r4, #PASS_SHAPE]
    beq     .Lmasks_ask
    and     r2, r2, #0x300              @ It stays shed, for this lack.
    add     r2, r2, r2, lsl #2
    mov     r2, r2, lsr #7
    mov     r1, #1
    ldr     r0, [r11, #JOB_HELD]
    add     r0, r0, r1, lsl r2
    str     r0, [r11, #JOB_HELD]
    b       .Lmasks_next

.Lmasks_low:
    add     r2, r2, #128
    mov     r2, r2, asr #8
    mov     r0, r2
    ldr     r1, [r5, #PASS_STEP]
    bl      dimetric_card
    ldr     r1, [r11, #JOB_GRID]
    ldr     r12, [r1, #PASS_FIND_MASK]
    dimetric_call r12
    ldrb    r1, [r4, #PASS_FLAGS]
    cmp     r0, #0
    ldrne   r12, [r11, #JOB_FOLLOWED]
    bne     .Lmasks_masked
    bl      dimetric_share
    bne     .Lmasks_hurry
    dimetric_note_shown
    b       .Lmasks_next

@ Gives a sprite whose flags are r1 its shared picture, if it is stale. Not equal if that or its
@ palette is not there.
dimetric_share:
    tst     r1, #PASS_STALE
    bxeq    lr
    ldr     r0, [r11, #JOB_BANKS]
    ldrb    r12, [r4, #(PASS_TILES + 1)]
    and     r12, r12, #0xF0
    ldr     r12, [r0, r12, lsr #2]
    ldmia   r5, {r0-r3}                 @ the sheet, its length, the palette and the step
    cmp     r12, r2
    bxne    lr
    ldr     r2, [r3]
    add     r0, r0, r2
    add     r1, r1, r2, lsr #5
    ldr     r2, =PASS_SCATTER
    mul     r1, r2, r1
    ldr     r2, [r11, #JOB_SHARED]
    and     r1, r1, #0xF8000000
    add     r2, r2, r1, lsr #23
    ldmia   r2!, {r1, r12}
    cmp     r1, r0
    ldmiane r2, {r1, r12}
    cmpne   r1, r0
    bxne    lr
    ldrh    r3, [r3, #(PASS_TIMING + 2)]
    mov     r0, r3, lsl #16
    dimetric_shape r0, r1
    orr     r0, r0, r3, lsl #28         @ Its first byte is 1 if it is flipped.
    str     r0, [r4, #PASS_SHAPE]
    ldrh    r0, [r4, #PASS_TILES]
    and     r0, r0, #0xFC00
    orr     r0, r0, r12
    strh    r0, [r4, #PASS_TILES]
    ldrb    r0, [r4, #PASS_FLAGS]
    bic     r0, r0, #(PASS_STALE | PASS_ABSENT | PASS_CUT)
    strb    r0, [r4, #PASS_FLAGS]
    bx      lr

@ Makes the card on the stack, from the floor in r0, the step in r1 and the foot's height in r2.
@ Returns the card in r0, and the picture's corner in r3.
dimetric_card:
    bic     r12, r0, r0, asr #31
    ldr     r0, [r4, #PASS_PLACED]
    ldrsb   r3, [r4, #PASS_CORNER_Y]
    sub     r3, r2, r3
    mov     r2, r0, lsl #16
    add     r3, r3, r2, asr #16
    sub     r0, r0, r2, asr #16
    str     r12, [sp, #20]
    ldrb    r12, [r4, #PASS_FLAGS]
    tst     r12, #PASS_LYING
    movne   r3, #PASS_BEHIND_ALL
    str     r3, [sp, #16]
    orr     r3, r0, r2, lsr #16
    ldr     r1, [r1, #PASS_OPAQUE]
    mov     r12, r1, lsr #24
    add     r12, r12, r2, asr #16       @ the bottom
    and     r0, r1, #0xFF00
    add     r0, r2, r0, lsl #8
    and     r2, r1, #0xFF0000
    add     r2, r2, r3
    mov     r2, r2, asr #16             @ the right
    and     r1, r1, #0xFF
    mov     r0, r0, asr #16
    add     r1, r1, r3, asr #16
    str     r1, [sp]
    stmib   sp, {r0, r2, r12}
    mov     r0, sp
    bx      lr
    .pool
    .size dimetric_find_masks, . - dimetric_find_masks

    .section .iwram.dimetric.cut_queue, "ax", %progbits
    .arm
    .balign 4
    .global dimetric_cut_queue
    .type dimetric_cut_queue, %function

    .equ DIMETRIC_OUT_OF_TIME, 1 << 8
    .equ DIMETRIC_UNTRACED, 2 << 8
    .equ DIMETRIC_CLEAR, 3 << 8
    .equ DIMETRIC_PARTIAL, 4 << 8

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

@ r0: the job; r1: the queue. r6: the time; r10: the queue.
dimetric_cut_queue:
    push    {r3-r11, lr}
    sub     sp, sp, #24
    mov     r11, r0
    mov     r10, r1
.Lqueue_next:
    ldmia   r11, {r2, r5, r7, r12}      @ the sprites, the appearances, the list's urgencies and the clock
    ldrh    r6, [r12]
    cmp     r6, #160
    subhs   r6, r6, #PASS_LINES
    ldmia   r10, {r0, r1, r3, r8, r9}   @ the first place, the end, the urgency, the top and the deadline
    sub     r0, r0, #1
.Lqueue_first:
    add     r0, r0, #1
    ldrb    r12, [r7, r0, lsl #1]
    cmp     r12, r3
    cmpne   r0, r1
    bne     .Lqueue_first
    cmp     r0, r1
    moveq   r0, #0
    beq     .Lqueue_leave
    cmp     r6, r9
    ldrge   r12, [r10, #PASS_CUTS]
    cmpge   r12, #PASS_FEWEST_CUTS
    movge   r0, #DIMETRIC_OUT_OF_TIME
    bge     .Lqueue_leave
    add     lr, r7, r0, lsl #1
    ldrb    r9, [lr, #-1]
    add     r4, r2, r9, lsl #5
    ldrsh   r12, [r4, #PASS_PLACED]
    sub     r8, r12, r8
    ldrb    r12, [r4, #(PASS_SIZE + 1)]
    add     r8, r8, r12
    cmp     r8, r6
    addle   r0, r0, #1
    ble     .Lqueue_chosen
.Lqueue_last:
    sub     r1, r1, #1
    ldrb    r12, [r7, r1, lsl #1]
    cmp     r12, r3
    bne     .Lqueue_last
    add     lr, r7, r1, lsl #1
    ldrb    r9, [lr, #-1]
    add     r4, r2, r9, lsl #5

.Lqueue_chosen:
    stmia   r10, {r0, r1}
    mov     r0, #PASS_TAKEN
    strb    r0, [lr]
    add     r5, r5, r9, lsl #5
    ldrb    lr, [r4, #PASS_FLAGS]
    and     r0, lr, #(PASS_MASKED | PASS_UNUSUAL)
    cmp     r0, #PASS_MASKED
    bne     .Lqueue_unusual
    add     r0, r5, #PASS_STEP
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
    mov     r1, r7
    mov     r2, r8
    bl      dimetric_card
    add     r1, r11, #JOB_GRID
    ldmia   r1, {r1, r8, r12}           @ the grid, the stencil and the trace
    str     r3, [r8]
    add     r2, r8, #8
    dimetric_call r12
    cmn     r0, #1
    beq     .Lqueue_untraced
    ldr     r1, [r10, #PASS_CUTS]
    add     r1, r1, #1
    str     r1, [r10, #PASS_CUTS]
    movs    r1, r0, lsr #3
    beq     .Lqueue_clear
    str     r1, [r8, #4]
    bcc     .Lqueue_hidden

.Lqueue_copy:
    ldr     r8, [r11, #JOB_BANKS]
    ldrh    r3, [r4, #PASS_TILES]
    and     r0, r3, #0xF000
    ldr     r0, [r8, r0, lsr #10]
    ldr     r1, [r5, #PASS_PALETTE]
    cmp     r0, r1
    bne     .Lqueue_partial
    ldrh    r2, [r4, #PASS_SIZE]
    and     r0, r2, #0xFF
    mov     r9, r2, lsr #11
    mul     r9, r0, r9
    mov     r9, r9, lsr #3              @ its tiles
    ldr     r0, [r5]
    ldr     r1, [r7]
    ldr     r7, [r7, #PASS_TIMING]
    add     r0, r0, r1
    tst     r7, #0xFF0000
    addne   r0, r0, r9, lsl #5          @ the picture as it is shown
    push    {r0, r2}
    dimetric_shape r7, r0
    ldr     r0, [r4, #PASS_SHAPE]
    bic     r0, r0, #PASS_URGENCY
    ldrb    r1, [r4, #PASS_FLAGS]
    mvn     r1, r1
    tst     r1, #PASS_CUT
    cmpeq   r0, r7
    bne     .Lqueue_new_block
    mov     r0, r3, lsl #22
    mov     r0, r0, lsr #22
    ldrsh   r1, [r5, #PASS_SHOWN]
    add     r1, r1, r2, lsr #8
    ldr     r2, [r10, #PASS_TOP_FOR_TILES]
    add     r2, r2, r6
    cmp     r1, r2
    ble     .Lqueue_at_once
    ldr     r12, [r8, #-PASS_BANKS]     @ the free tiles
    cmp     r12, #PASS_SPARE_TILES
    blt     .Lqueue_in_vblank
.Lqueue_new_block:
    sub     r0, r8, #PASS_BANKS
    mov     r1, r9
    ldr     r12, [r11, #JOB_TAKE]
    dimetric_call r12
    cmp     r0, #0
    blt     .Lqueue_no_room
    ldrh    r3, [r4, #PASS_TILES]
    and     r3, r3, #0xFC00
    orr     r3, r3, r0
    strh    r3, [r4, #PASS_TILES]
.Lqueue_at_once:                        @ r0: the first tile
    ldr     r1, [r11, #JOB_MEMORY]
    add     r1, r1, r0, lsl #5
.Lqueue_apply:                          @ r1: where to write
    str     r7, [r4, #PASS_SHAPE]
    ldrb    r0, [r4, #PASS_FLAGS]
    bic     r0, r0, #(PASS_STALE | PASS_ABSENT)
    orr     r0, r0, #PASS_CUT
    strb    r0, [r4, #PASS_FLAGS]
    pop     {r0, r3}
    ldr     r2, [r11, #JOB_STENCIL]
    mov     r9, r1
    bl      dimetric_apply
    add     r0, r11, #JOB_WORKSHOP
    ldmia   r0, {r0, r12}
    movs    r0, r0
    movne   r1, r5
    movne   r2, r9
    movne   lr, pc
    bxne    r12
    ldr     r0, [r11, #JOB_RECUT]
    add     r0, r0, #1
    str     r0, [r11, #JOB_RECUT]
.Lqueue_shown:
    dimetric_note_shown
    b       .Lqueue_next

.Lqueue_in_vblank:
    ldr     r2, [r10, #PASS_TOP_FOR_EARLY]
    add     r2, r2, r6
    ldr     r3, [r4, #PASS_SIZE]
    and     r12, r3, #0xFF00
    sub     r1, r1, r12, lsr #8
    cmp     r2, r1
    ldrlt   r1, [r5, #(PASS_SHOWN + 4)]
    movge   r1, #0
    cmp     r1, r3                      @ Its outline must be as it was.
    beq     .Lqueue_at_once
    ldr     r2, [r11, #JOB_LATE]
    ldr     r1, [r2]
    add     r3, r1, r9, lsl #3
    ldr     r12, =PASS_LATE_WORDS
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
    bne     .Lqueue_copy
    ldrb    r0, [r4, #PASS_FLAGS]
    bic     r0, r0, #(PASS_STALE | PASS_CUT)
    orr     r0, r0, #PASS_ABSENT
    strb    r0, [r4, #PASS_FLAGS]
    mov     r0, #0
    str     r0, [r4, #PASS_SHAPE]
    b       .Lqueue_next

.Lqueue_clear:
    mov     r1, #PASS_STALE
    bl      dimetric_share
    beq     .Lqueue_shown
    ldr     r0, [r10, #PASS_KEEPS_COPIES]
    ldrb    r1, [r4, #PASS_FLAGS]
    ands    r0, r0, r1
    movne   r0, #0
    strne   r0, [r8, #4]
    bne     .Lqueue_copy
    mov     r0, #DIMETRIC_CLEAR
    b       .Lqueue_stop
.Lqueue_unusual:
    tst     lr, #PASS_MASKED
    bne     .Lqueue_untraced
    mov     r1, #PASS_STALE
    bl      dimetric_share
    beq     .Lqueue_shown
.Lqueue_untraced:
    mov     r0, #DIMETRIC_UNTRACED
    b       .Lqueue_stop
.Lqueue_no_room:
    add     sp, sp, #8
.Lqueue_partial:
    mov     r0, #DIMETRIC_PARTIAL
.Lqueue_stop:
    ldrb    r1, [r4, #(PASS_FLAGS - 1)]
    orr     r0, r0, r1
.Lqueue_leave:
    add     sp, sp, #24
    pop     {r3-r11, lr}
    bx      lr
    .pool
    .size dimetric_cut_queue, . - dimetric_cut_queue

    @ This one is copied to the stack and runs there, so it refers to nothing outside itself.
    .section .rodata.dimetric.put_off, "a", %progbits
    .arm
    .balign 4
    .global dimetric_put_off

@ r0: the job; r1: the walk, which stays on the stack. In the loop:
@ r1, r2: the next in the list and its end; r3: the count, with bit 31 after a step of a turn;
@ r9, r10: the sprites and the appearances; r11: the highest low foot; lr: the longest wait, as in a shape.
dimetric_put_off:
    push    {r0, r1, r4-r11, lr}
    ldmia   r0, {r4-r7, r11}
    ldrb    r8, [r1, #12]
    ldmia   r1, {r1, r3, lr}
    mov     r9, r4
    add     r10, r5, #PASS_SHOWN
    add     r1, r6, r1, lsl #1
    add     r2, r6, r7, lsl #1
    orr     r3, r3, r8, lsl #31
    mov     lr, lr, lsl #25
.Lrest_next:
    cmp     r1, r2
    mvneq   r0, #0
    beq     .Lrest_leave
    ldrb    r0, [r1], #2
    add     r4, r9, r0, lsl #5
    add     r4, r4, #8
    ldmia   r4!, {r5-r8, r12}           @ the height, the outline, the flags, the place and the shape
    and     r12, r12, #PASS_URGENCY
    cmp     r12, #PASS_URGENCY
    tstne   r7, #(PASS_STALE << 8)
    beq     .Lrest_next
    tst     r7, #(PASS_CUT << 8)
    bne     .Lrest_shown
    tst     r7, #(PASS_ABSENT << 8)
    bne     .Lrest_wait
    cmp     r5, r11
    bgt     .Lrest_wait
.Lrest_shown:
    add     r7, r10, r0, lsl #5
    ldmia   r7, {r5, r7}
    cmp     r7, r6
    bne     .Lrest_other_outline
    cmp     r3, #0
    bpl     .Lrest_lag
    str     r8, [r10, r0, lsl #5]
.Lrest_wait:
    bic     r5, r12, #PASS_HURRIED
    cmp     r5, #PASS_MOST_WAITS
    addlo   r5, r5, #PASS_A_WAIT
    cmp     r5, lr
    movhi   lr, r5
    ldr     r6, [r4, #-4]
    sub     r6, r6, r12
    add     r6, r6, r5
    str     r6, [r4, #-4]
    add     r3, r3, #1
    b       .Lrest_next
.Lrest_other_outline:
    sub     r7, r6, r7
    tst     r7, #0x80
    tsteq   r7, #0x8000
    bne     .Lrest_leave
    cmp     r3, #0
    bpl     .Lrest_lag
    sub     r7, r6, r7
    mov     r5, r6, asr #24
    rsb     r5, r5, r7, asr #24
    add     r5, r8, r5, lsl #16
    mov     r6, r6, lsl #8
    mov     r7, r7, lsl #8
    sub     r5, r5, r6, asr #24
    add     r5, r5, r7, asr #24
    str     r5, [r10, r0, lsl #5]
.Lrest_lag:                             @ r5: where its tiles are
    sub     r6, r5, r8
    add     r6, r6, #PASS_FURTHEST_LAG
    add     r6, r6, #(PASS_FURTHEST_LAG << 16)
    bic     r6, r6, #(2 * PASS_FURTHEST_LAG - 1)
    bics    r6, r6, #((2 * PASS_FURTHEST_LAG - 1) << 16)
    streq   r5, [r4, #-8]
    beq     .Lrest_wait
.Lrest_leave:
    pop     {r4, r5}
    ldr     r4, [r4, #8]
    sub     r1, r1, r4
    mov     r1, r1, lsr #1
    bic     r3, r3, #(1 << 31)
    mov     lr, lr, lsr #25
    stmia   r5, {r1, r3, lr}
    pop     {r4-r11, lr}
    bx      lr
        .org    dimetric_put_off + PASS_PUT_OFF_BYTES

    .thumb
    .text
