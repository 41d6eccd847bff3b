@ The pixel cut, in ARM code in IWRAM. cut.rs has the readable twins and the arguments.
@ Every pointer is aligned to 4.

    .syntax unified
    .section .iwram.dimetric.trace, "ax", %progbits
    .arm
    .balign 4
    .global dimetric_trace
    .type dimetric_trace, %function

@ One row of a pattern in \even and \odd, to a stencil word in \even.
@ r8: the bias in each byte; r9: its limit, at the floor; r12: 0x01010101; lr: all words so far.
.macro dimetric_row even, odd
    add     \even, \even, r8
    add     \odd, \odd, r8
    and     \even, r12, \even, lsr #7
    and     \odd, r12, \odd, lsr #7
    orr     \even, \even, \odd, lsl #4
    rsb     \even, \even, \even, lsl #4
    cmp     r8, r9
    addlo   r8, r8, r12
.endm

@ It works down each column of tiles.
@ r0: relief; r1: stencil; r2: the card's height in the tile's first row; r3: floor;
@ r10: tiles left in the column, above the result's three bits; r11: the job.
dimetric_trace:
    push    {r4-r11, lr}
    mov     r11, r0
    ldr     r12, =0x01010101
    mov     lr, #0
    mov     r10, #0
    ldmia   r11, {r0-r5}
.Lcolumn:
    push    {r0-r2, r5}
    orr     r10, r10, r4, lsl #8
.Ltile:
    ldr     r5, [r11, #24]
    ldr     r4, [r0], r5
    mov     r5, r4, lsl #22
    mov     r5, r5, lsr #22             @ the tile's lowest height
    and     r6, r4, #0xFC00
    cmp     r6, #(60 << 10)
    bhi     .Lgive_up
    add     r7, r5, r6, lsr #9          @ its highest
    sub     r9, r2, #7
    cmp     r9, r3
    movlt   r9, r3                      @ the threshold in the last row
    cmp     r7, r9
    bgt     .Lnot_clear
    orr     r10, r10, #2
    mov     r4, #0
.Lfill:
    mov     r5, r4
    mov     r6, r4
    mov     r7, r4
    stmia   r1!, {r4-r7}
    stmia   r1!, {r4-r7}
.Lnext:
    sub     r2, r2, #8
    sub     r10, r10, #0x100
    cmp     r10, #0x100
    bhs     .Ltile
    pop     {r0-r2, r5}
    add     r0, r0, #4
    add     r1, r1, #(72 * 4)
    ldr     r4, [r11, #16]
    subs    r5, r5, #1
    bne     .Lcolumn
    cmp     lr, #0
    orrne   r10, r10, #1
    mov     r0, r10
    pop     {r4-r11, lr}
    bx      lr

.Lnot_clear:
    cmp     r2, r3
    movge   r8, r2
    movlt   r8, r3                      @ the threshold in the first row
    cmp     r5, r8
    mvngt   r4, #0
    movgt   lr, r4
    bgt     .Lfill
    orr     r10, r10, #2
    cmp     r6, #0
    beq     .Lflat
    ldr     r6, [r11, #32]
    cmp     r6, r4, lsr #16
    bls     .Lgive_up
    add     r5, r5, #127
    sub     r8, r5, r8
    sub     r9, r5, r9
    orr     r8, r8, r8, lsl #8
    orr     r8, r8, r8, lsl #16
    orr     r9, r9, r9, lsl #8
    orr     r9, r9, r9, lsl #16
    push    {r0, r2, r3, r10, r11}
    ldr     r0, [r11, #28]
    mov     r4, r4, lsr #16
    add     r0, r0, r4, lsl #6
.rept 2
    ldmia   r0!, {r2-r7, r10, r11}
    dimetric_row r2, r3
    dimetric_row r4, r5
    dimetric_row r6, r7
    dimetric_row r10, r11
    stmia   r1!, {r2, r4, r6, r10}
    orr     r2, r2, r4
    orr     r6, r6, r10
    orr     lr, lr, r2
    orr     lr, lr, r6
.endr
    pop     {r0, r2, r3, r10, r11}
    b       .Lnext

@ A flat tile that the card passes through: the rows below the crossing are hidden.
.Lflat:
    mvn     lr, #0
    sub     r8, r8, r5
    sub     r9, r8, #8
.Lflat_row:
    mov     r4, r8, asr #31
    str     r4, [r1], #4
    sub     r8, r8, #1
    cmp     r8, r9
    bne     .Lflat_row
    b       .Lnext

.Lgive_up:
    add     sp, sp, #16
    mov     r0, #4
    pop     {r4-r11, lr}
    bx      lr
    .pool
    .size dimetric_trace, . - dimetric_trace

    .section .iwram.dimetric.apply, "ax", %progbits
    .arm
    .balign 4
    .global dimetric_apply
    .type dimetric_apply, %function

@ Four rows: r4-r7 take the pixels, r8-r11 each of the two stencil columns in turn.
.macro dimetric_half_tile
    ldmia   r0!, {r4-r7}
    add     r8, r2, #(72 * 4)
    ldmia   r8, {r8-r11}
    bic     r4, r4, r8, lsl r12
    bic     r5, r5, r9, lsl r12
    bic     r6, r6, r10, lsl r12
    bic     r7, r7, r11, lsl r12
    ldmia   r2!, {r8-r11}
    bic     r4, r4, r8, lsr r3
    bic     r5, r5, r9, lsr r3
    bic     r6, r6, r10, lsr r3
    bic     r7, r7, r11, lsr r3
    stmia   r1!, {r4-r7}
.endm

@ r0: picture; r1: out; r2: stencil; r3: the shape, whose low byte is the shift right;
@ r12: the shift left; lr: tiles left in the row, times 256.
dimetric_apply:
    push    {r4-r11, lr}
    and     r12, r3, #0xFF
    rsb     r12, r12, #32
.Lrow:
    and     lr, r3, #0xFF00
.Lacross:
    dimetric_half_tile
    dimetric_half_tile
    add     r2, r2, #(72 * 4 - 32)
    subs    lr, lr, #0x100
    bne     .Lacross
    and     lr, r3, #0xFF00
    sub     r2, r2, lr
    sub     r2, r2, lr, lsr #3          @ back 288 bytes for each column
    add     r2, r2, #32
    sub     r3, r3, lr, lsl #11
    movs    lr, r3, lsr #16
    bne     .Lrow
    pop     {r4-r11, lr}
    bx      lr
    .size dimetric_apply, . - dimetric_apply
    .thumb
    .text
