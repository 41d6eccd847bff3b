@ Fills a silhouette. It is copied to the stack and runs there, so it refers to nothing outside
@ itself. asm.rs has the job's layout, and mod.rs the readable twin.
@
@ The first pass notes which pixels are opaque in a grid, where a word is half a tile: bit n of
@ each nibble is a pixel of its line n. The second can then find the outline four lines at a time.
@ Both go down each column of tiles, with r12: 0x11111111; lr: the job's two steps.

    .syntax unified
    .section .rodata.dimetric.fill, "a", %progbits
    .arm
    .balign 4
    .global dimetric_fill

@ Sets the low bit of each nibble of \to for which \line has a pixel.
.macro dimetric_opaque to, line
    orr     \to, \line, \line, lsr #2
    orr     \to, \to, \to, lsr #1
    and     \to, \to, r12
.endm

@ Gives the outline's ink to the pixels in r8, and makes it the inside's for those in r9.
.macro dimetric_ink line, number
    and     r10, r12, r8, lsr #\number
    mla     \line, r10, r2, \line
    and     r10, r12, r9, lsr #\number
    mla     \line, r10, r3, \line
.endm

dimetric_fill:
    push    {r0, r4-r11, lr}
    ldmia   r0, {r2, r3, r9, r10, r12, lr}
.Lnote_column:
    mov     r1, r2                      @ the picture
    mov     r0, r3                      @ the grid
    mov     r11, r10
.Lnote_half:
    ldmia   r1, {r4-r7}
    dimetric_opaque r4, r4
    dimetric_opaque r5, r5
    dimetric_opaque r6, r6
    dimetric_opaque r7, r7
    orr     r4, r4, r5, lsl #1
    orr     r4, r4, r6, lsl #2
    orr     r4, r4, r7, lsl #3
    str     r4, [r0], #4
    add     r1, r1, lr, lsr #16
    mov     lr, lr, ror #16
    subs    r11, r11, #1
    bne     .Lnote_half
    add     r2, r2, #32
    add     r3, r3, #FILL_GRID_COLUMN
    subs    r9, r9, #1
    bne     .Lnote_column

    pop     {r0}
    add     r0, r0, #FILL_SECOND_PASS
    ldmia   r0, {r0-r3, r10, r11}
.Lfill_column:
    push    {r0, r1, r10, r11}
.Lfill_half:
    ldmia   r0, {r4, r8, r9}            @ the half tile above, this one, and the one below
    add     r0, r0, #4
    and     r4, r12, r4, lsr #3
    bic     r5, r8, r12, lsl #3
    orr     r4, r4, r5, lsl #1          @ the pixels with a neighbour above
    and     r9, r9, r12
    bic     r5, r8, r12
    mov     r5, r5, lsr #1
    orr     r9, r5, r9, lsl #3          @ those with one below
    and     r9, r9, r4
    ldr     r4, [r0, #-FILL_GRID_COLUMN]
    mov     r4, r4, lsr #28
    orr     r4, r4, r8, lsl #4          @ on the left
    and     r9, r9, r4
    ldr     r4, [r0, #FILL_GRID_COLUMN]
    mov     r4, r4, lsl #28
    orr     r4, r4, r8, lsr #4          @ and on the right
    and     r9, r9, r4
    tst     r11, #1
    bne     .Lall_hidden
    ldmia   r1, {r4-r7}
    orrs    r10, r4, r5
    orrseq  r10, r6, r7
    beq     .Link
    dimetric_opaque r10, r4
    bic     r8, r8, r10
    dimetric_opaque r10, r5
    bic     r8, r8, r10, lsl #1
    dimetric_opaque r10, r6
    bic     r8, r8, r10, lsl #2
    dimetric_opaque r10, r7
    bics    r8, r8, r10, lsl #3         @ the pixels that the cut has taken
    bne     .Link
    b       .Lnext_half
.Lall_hidden:
    mov     r4, #0
    mov     r5, #0
    mov     r6, #0
    mov     r7, #0
.Link:
    and     r9, r9, r8
    and     r10, r12, r8
    mla     r4, r10, r2, r4
    and     r10, r12, r9
    mla     r4, r10, r3, r4
    dimetric_ink r5, 1
    dimetric_ink r6, 2
    dimetric_ink r7, 3
    stmia   r1, {r4-r7}
.Lnext_half:
    add     r1, r1, lr, lsr #16
    mov     lr, lr, ror #16
    subs    r11, r11, #0x1000000
    bpl     .Lfill_half
    pop     {r0, r1, r10, r11}
    add     r0, r0, #FILL_GRID_COLUMN
    add     r1, r1, #32
    subs    r10, r10, #1
    bne     .Lfill_column
    pop     {r4-r11, lr}
    bx      lr
    @ This fails if the routine outgrows the room that is kept for it.
    .org    dimetric_fill + FILL_BYTES
    .thumb
    .text
