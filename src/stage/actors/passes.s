@ The two passes of a tick that touch every actor, in ARM code in IWRAM. animation.rs and movement.rs have
@ the readable twins, and asm.rs the layouts.

    .syntax unified
    .section .iwram.dimetric.animate, "ax", %progbits
    .arm
    .balign 4
    .global dimetric_animate
    .type dimetric_animate, %function

@ Takes the steps that are due, from the word of `due` that has slot r1, until one raises an event or
@ ends its animation. Whatever it deals with is then no longer due, so it can look at a word again.
@ r1: the word's first slot; r2: the ticks when each is due; r3: the count; r4: the clock in
@ each byte; r9-r11: the animations, the sprites and the appearances; lr: 0x01010101.
dimetric_animate:
    push    {r4-r11, lr}
    ldmia   r0, {r2-r4, r9-r11}
    ldr     lr, =0x01010101
    bic     r1, r1, #3
.Lanimate_word:
    ldr     r0, [r2, r1]
    add     r1, r1, #4
    eor     r0, r0, r4                  @ Any byte that equals the clock leaves a zero.
    sub     r5, r0, lr
    bic     r5, r5, r0
    tst     r5, lr, lsl #7
    bne     .Lanimate_due
    cmp     r1, r3
    blo     .Lanimate_word
    mov     r0, r1
.Lanimate_leave:
    pop     {r4-r11, lr}
    bx      lr
.Lanimate_due:
    sub     r1, r1, #4
    tst     r0, #0xFF
    tstne   r0, #0xFF00
    mov     r5, r1
    addne   r5, r5, #2
    movne   r0, r0, lsr #16
    tst     r0, #0xFF
    mov     r0, r5
    addne   r0, r0, #1                  @ its slot
    cmp     r0, r3
    bhs     .Lanimate_leave
    mov     r5, #ACTORS_STATE_BYTES
    mla     r12, r0, r5, r9
    ldmia   r12, {r5-r8}                @ the steps, their count; first, length and still; index, looping and offset
    cmp     r7, #(1 << 24)
    subhs   r5, r4, #1
    bhs     .Lanimate_until             @ It is still.
    and     r6, r8, #0xFF
    add     r6, r6, #1
    cmp     r6, r7, lsr #16
    blo     .Lanimate_step
    tst     r8, #0xFF00
    beq     .Lanimate_general
    mov     r6, #0
.Lanimate_step:
    mov     r7, r7, lsl #16
    add     r5, r5, r7, lsr #12
    add     r5, r5, r6, lsl #4
    ldr     r7, [r5, #12]
    tst     r7, #0xFF00
    bne     .Lanimate_general
    strb    r6, [r12, #12]
    add     r12, r11, r0, lsl #5
    str     r5, [r12, #ACTORS_STEP]
    ldr     r6, [r5, #4]                @ its corner and its size
    add     r12, r10, r0, lsl #5
    add     r5, r6, r8, lsr #16
    mov     r6, r6, ror #16
    and     r8, r8, #0xFF000000
    add     r8, r8, r6
    mov     r6, r6, lsl #16
    mov     r8, r8, lsr #24
    orr     r6, r8, r6
    mov     r6, r6, ror #16
    orr     r6, r6, r5, lsl #24
    str     r6, [r12, #ACTORS_SIZE]
    ldrb    r5, [r12, #ACTORS_FLAGS]
    orr     r5, r5, #ACTORS_STALE
    strb    r5, [r12, #ACTORS_FLAGS]
    add     r5, r4, r7
.Lanimate_until:
    strb    r5, [r2, r0]
    b       .Lanimate_word
.Lanimate_general:
    sub     r5, r4, #1
    strb    r5, [r2, r0]
    b       .Lanimate_leave
    .pool
    .size dimetric_animate, . - dimetric_animate

@ r0: the next actor's coast; r1: its sprite; r2: its slot; r3: the job, with the count and the moving.
    .section .iwram.dimetric.coast, "ax", %progbits
    .arm
    .balign 4
    .global dimetric_coast
    .type dimetric_coast, %function
dimetric_coast:
    push    {r4-r6}
    ldmia   r3, {r3, r6}
.Lcoast_actor:
    ldr     r12, [r0]
    tst     r12, #0xFF
    beq     .Lcoast_ended
    sub     r4, r12, #1
    strb    r4, [r0]
    ldmia   r1, {r4, r5}
    add     r4, r4, r12, asr #20
    mov     r12, r12, lsl #12
    add     r5, r5, r12, asr #20
    stmia   r1, {r4, r5}
.Lcoast_next:
    add     r0, r0, #ACTORS_STATE_BYTES
    add     r1, r1, #ACTORS_SPRITE_BYTES
    add     r2, r2, #1
    cmp     r2, r3
    blo     .Lcoast_actor
.Lcoast_leave:
    mov     r0, r2
    pop     {r4-r6}
    bx      lr
.Lcoast_ended:
    ldrb    r4, [r6, r2, lsr #3]
    and     r5, r2, #7
    mov     r4, r4, lsr r5
    tst     r4, #1
    beq     .Lcoast_next
    b       .Lcoast_leave
    .size dimetric_coast, . - dimetric_coast
    .thumb
    .text
