@ The pixel cut, in ARM code in IWRAM. stencil.rs and cut.rs have the readable twins, and records.rs
@ says how the stencil's words are laid out. Every pointer is aligned to 4.

    .syntax unified
    .section .iwram.dimetric.trace, "ax", %progbits
    .arm
    .balign 4
    .global dimetric_trace
    .type dimetric_trace, %function

@ The stack, from its top: the column's relief, its stencil, the columns after it, and the bits of its
@ pixels that are under the card; those bits for the last column, the card's height in the first tile,
@ and the first tile's bit; the grid, the bits of the half tiles that the card touches, and their shift.
    .equ DIMETRIC_UNDER_CARD, 12
    .equ DIMETRIC_GRID, 28

@ Adds one line of a pattern, in \even and \odd, to the word in r2.
@ r8: the bias in each byte; r9: its limit, at the floor; r12: 0x01010101.
.macro dimetric_line even, odd, number
    add     \even, \even, r8
    add     \odd, \odd, r8
    and     \even, r12, \even, lsr #7
    and     \odd, r12, \odd, lsr #7
    .if \number
    orr     r2, r2, \even, lsl #\number
    .endif
    orr     r2, r2, \odd, lsl #(4 + \number)
    cmp     r8, r9
    addlo   r8, r8, r12
.endm

.macro dimetric_next_tile
    sub     r10, r10, #8
    movs    r11, r11, lsl #2
    bne     .Ltile
.endm

@ r0: the card; r1: the view's grid; r2: the stencil's columns; r3: the picture's corner.
@ It works down each column of tiles. In the loop:
@ r0: relief; r1: stencil; r2: the bytes in a row of relief, above a byte of the lines to move up;
@ r3: the floor; r4: the lines left over from the last word; r10: the card's height in the tile's
@ last line; r11: the bit of the tile's upper half, which ends at the top of the word; r12: the
@ lines that stay in a word; lr: the bits of the halves that hide something, and 1 if any of it shows.
dimetric_trace:
    push    {r4-r11, lr}
    ldmia   r0, {r4-r9}                 @ left, top, right, bottom, depth, floor
    orr     r0, r5, #7
    sub     r8, r8, r0
    sub     r8, r8, #1
    mov     r10, r3, asr #19
    mov     r0, r3, lsl #16
    mov     r0, r0, asr #19
    rsb     r11, r10, r4, asr #3        @ the first column in the stencil
    rsb     r10, r10, r6, asr #3
    rsb     r12, r0, r5, asr #3         @ the first row
    rsb     r0, r0, r7, asr #3
    cmp     r10, #8
    cmpls   r0, #8
    cmpls   r11, r10
    cmpls   r12, r0
    bhi     .Ldecline
    sub     r10, r10, r11               @ columns, less one
    add     r11, r11, r11, lsl #2
    add     r2, r2, r11, lsl #4
    add     r2, r2, r12, lsl #3
    sub     r12, r0, r12                @ rows, less one
    mov     lr, #27
    sub     lr, lr, r0, lsl #1
    mov     r11, #1 << 30
    mov     r0, r12, lsl #1
    mov     r11, r11, lsr r0
    mvn     r0, #0
    tst     r7, #4
    mov     r7, r0, lsr #1
    movne   r7, r0
    tst     r5, #4
    bicne   r7, r7, r11
    push    {r1, r7, lr}
    mov     r6, r6, lsl #2
    and     r6, r6, #28
    mvn     r7, #15
    mvn     r7, r7, lsl r6
    push    {r7, r8, r11}
    sub     sp, sp, #16
    mov     r6, r4, lsl #2
    and     r6, r6, #28
    mov     r6, r0, lsl r6
    ldmia   r1!, {r0, lr}               @ the view's origin
    sub     r4, r4, r0
    sub     r5, r5, lr
    ldmia   r1, {r0, r1, lr}            @ its size and its relief
    add     r12, r12, r5, lsr #3
    cmp     r12, r1
    addlo   r12, r10, r4, lsr #3
    cmplo   r12, r0
    bhs     .Lgive_up
    mov     r5, r5, lsr #3
    mov     r4, r4, lsr #3
    mla     r4, r0, r5, r4
    mov     r1, r2
    and     r3, r3, #3
    adr     r12, .Lstaying
    ldr     r12, [r12, r3, lsl #2]
    orr     r2, r3, r0, lsl #10
    add     r0, lr, r4, lsl #2
    mov     r3, r9
    mov     r5, r10
    mov     r10, r8
    mov     lr, #0
.Lcolumn:
    subs    r5, r5, #1
    andmi   r6, r6, r7
    stmia   sp, {r0, r1, r5, r6}
    mov     r4, #0
.Ltile:
    ldr     r8, [r0], r2, lsr #8
    and     r9, r8, #0xFC00
    cmp     r9, #(TRACE_MOST_CODE << 10)
    bhi     .Lgive_up
    mov     r5, r8, lsl #22
    mov     r5, r5, lsr #22             @ its lowest
    add     r6, r5, r9, lsr #9          @ its highest
    cmp     r6, r3
    cmpgt   r6, r10
    bgt     .Lnot_clear
    orr     lr, lr, #1
.Lclear:
    mov     r5, #0
    stmia   r1!, {r4, r5}
    mov     r4, #0
    dimetric_next_tile
.Lcolumn_done:
    str     r4, [r1]
    ldmia   sp, {r0, r1, r5-r7, r10, r11}
    add     r0, r0, #4
    add     r1, r1, #STENCIL_COLUMN
    mvn     r6, #0
    cmp     r5, #0
    bge     .Lcolumn
    add     sp, sp, #(DIMETRIC_GRID + 4)
    pop     {r1, r2, r4-r11}
    and     r0, lr, r1
    mov     r0, r0, lsr r2
    tst     lr, #1
    orrne   r0, r0, #4
    pop     {lr}
    bx      lr

.Lhidden:
    orr     lr, lr, r11
    orr     lr, lr, r11, lsl #1
    mvn     r5, #0
    bic     r4, r12, r4
    mvn     r4, r4
    stmia   r1!, {r4, r5}
    mov     r4, r12
    dimetric_next_tile
    b       .Lcolumn_done

.Lnot_clear:
    sub     r6, r10, r5
    adds    r6, r6, #7                  @ the card's depth in the tile
    cmplt   r3, r5
    blt     .Lhidden
    orr     lr, lr, #1
    cmp     r9, #0
    beq     .Lflat
    ldr     r7, [sp, #DIMETRIC_GRID]
    ldr     r9, [r7, #(TRACE_SPLITS + 4)]
    cmp     r9, r8, lsr #16
    bls     .Lpattern
    ldr     r7, [r7, #TRACE_SPLITS]
    mov     r8, r8, lsr #16
    add     r8, r8, r8, lsl #1
    add     r7, r7, r8, lsl #2
    ldmia   r7, {r7-r9}
    cmp     r6, r9, lsr #24
    bge     .Lclear
    mov     r9, r9, lsl #8
    cmp     r6, r9, lsr #24
    sublt   r5, r3, r5                  @ the floor in the tile
    movlt   r9, r9, lsl #8
    cmplt   r5, r9, lsr #24
    bge     .Lnot_split
    mov     r9, r9, lsl #8
    cmp     r6, r9, lsr #25
    blt     .Lbehind_far
.Lwords:                                @ r7, r8: the tile's hidden pixels
    ldr     r5, [sp, #DIMETRIC_UNDER_CARD]
    tst     r7, r5
    orrne   lr, lr, r11
    tst     r8, r5
    orrne   lr, lr, r11, lsl #1
    mov     r7, r7, ror r2
    mov     r8, r8, ror r2
    bic     r5, r7, r12
    orr     r5, r4, r5, ror #28
    and     r4, r7, r12
    bic     r6, r8, r12
    orr     r6, r4, r6, ror #28
    and     r4, r8, r12
    stmia   r1!, {r5, r6}
    dimetric_next_tile
    b       .Lcolumn_done

@ A flat tile that the card passes through: the lines below the crossing are hidden.
.Lflat:
    mov     r5, #0xFE
    mov     r5, r5, lsl r6
    ldr     r6, .Lstaying + 12
    and     r7, r5, #0x0F
    mul     r7, r6, r7
    mov     r5, r5, lsl #24
    mov     r5, r5, lsr #28
    mul     r8, r6, r5
    b       .Lwords

.Lbehind_far:                           @ The far pixels may still be no higher than the floor.
    mov     r9, r9, lsl #7
    bics    r9, r9, r5
    bmi     .Lwords
.Lnot_split:
    ldr     r8, [r0, -r2, lsr #8]
    mov     r5, r8, lsl #22
    mov     r5, r5, lsr #22
    ldr     r7, [sp, #DIMETRIC_GRID]
.Lpattern:
    add     r7, r7, #TRACE_PATTERNS
    ldmia   r7, {r7, r9}
    mov     r8, r8, lsr #16
    cmp     r9, r8
    bls     .Lgive_up
    push    {r0-r4, r10-r12}
    add     r0, r7, r8, lsl #6
    ldr     r12, =0x01010101
    add     r5, r5, #127
    sub     r3, r5, r3
    sub     r9, r5, r10
    sub     r8, r9, #7
    cmp     r9, r3
    movgt   r9, r3
    cmp     r8, r3
    movgt   r8, r3
    mul     r8, r12, r8
    mul     r9, r12, r9
    add     r1, r0, #64
.Lhalf:
    ldmia   r0!, {r2-r7, r10, r11}
    dimetric_line r2, r3, 0
    dimetric_line r4, r5, 1
    dimetric_line r6, r7, 2
    dimetric_line r10, r11, 3
    cmp     r0, r1
    pushne  {r2}
    bne     .Lhalf
    mov     r8, r2
    pop     {r7}
    pop     {r0-r4, r10-r12}
    b       .Lwords

.Ldecline:
    sub     sp, sp, #(DIMETRIC_GRID + 12)
.Lgive_up:
    add     sp, sp, #(DIMETRIC_GRID + 12)
    mvn     r0, #0
    pop     {r4-r11, lr}
    bx      lr
.Lstaying:
    .word   0xFFFFFFFF, 0x77777777, 0x33333333, 0x11111111
    .pool
    .size dimetric_trace, . - dimetric_trace

    .section .iwram.dimetric.apply, "ax", %progbits
    .arm
    .balign 4
    .global dimetric_apply
    .type dimetric_apply, %function

@ Takes line \number of the stencil's word \hidden out of \pixels.
.macro dimetric_take_out pixels, hidden, number
    and     r10, r11, \hidden, lsr #\number
    rsb     r10, r10, r10, lsl #4
    bic     \pixels, \pixels, r10
.endm

.macro dimetric_half_tile hidden
    ldmia   r0!, {r4-r7}
    beq     1f
    dimetric_take_out r4, \hidden, 0
    dimetric_take_out r5, \hidden, 1
    dimetric_take_out r6, \hidden, 2
    dimetric_take_out r7, \hidden, 3
1:  stmia   r1!, {r4-r7}
.endm

@ r0: picture; r1: out; r2: the stencil; r3: the picture's size. In the loop:
@ r2: the stencil's words; r11: 0x11111111; r12: the shift left; lr: two bits for each row of tiles,
@ set for a half that the stencil touches, then a 1. r3 is the shift right, with the tiles across in
@ bits 8 to 11; while it works along a row, the tiles left are in its top byte, less one.
dimetric_apply:
    push    {r4-r11, lr}
    ldmia   r2, {r12, lr}
    add     r2, r2, #(STENCIL_COLUMNS + 4)
    tst     r12, #3                     @ Four lines of the picture may straddle two halves of a tile.
    orrne   lr, lr, lr, lsr #1
    tst     r12, #4
    movne   lr, lr, lsr #1
    addne   r2, r2, #4
    mov     r4, r3, lsr #10
    mvn     r5, #0
    bic     lr, lr, r5, lsl r4
    sub     lr, lr, r5, lsl r4
    and     r4, r3, #0x78
    mov     r4, r4, lsl #5
    mov     r12, r12, lsr #14
    and     r12, r12, #28
    orr     r3, r4, r12
    sub     r3, r3, #0x1000000
    rsb     r12, r12, #32
    ldr     r11, =0x11111111
.Lpicture_row:                          @ r4: the tiles across, times 256
    add     r3, r3, r4, lsl #16
    tst     lr, #3
    beq     .Lcopy
.Lacross:
    ldmia   r2, {r8, r9}
    add     r2, r2, #STENCIL_COLUMN
    ldmia   r2, {r4, r5}
    mov     r9, r9, lsr r3
    orr     r9, r9, r5, lsl r12
    mov     r8, r8, lsr r3
    orr     r8, r8, r4, lsl r12
    and     r4, r8, r9
    cmn     r4, #1
    beq     .Lhidden_tile
    cmp     r8, #0
    dimetric_half_tile r8
    cmp     r9, #0
    dimetric_half_tile r9
.Ltile_done:
    subs    r3, r3, #0x1000000
    bpl     .Lacross
    and     r4, r3, #0xF00
    sub     r2, r2, r4, lsr #2          @ back 80 bytes for each column
    sub     r2, r2, r4, lsr #4
.Lnext_row:
    add     r2, r2, #8
    mov     lr, lr, lsr #2
    cmp     lr, #1
    bhi     .Lpicture_row
    pop     {r4-r11, lr}
    bx      lr
.Lhidden_tile:
    add     r0, r0, #32
    mov     r4, #0
    mov     r5, #0
    mov     r6, #0
    mov     r7, #0
    stmia   r1!, {r4-r7}
    stmia   r1!, {r4-r7}
    b       .Ltile_done
.Lcopy:
    ldmia   r0!, {r4-r11}
    stmia   r1!, {r4-r11}
    subs    r3, r3, #0x1000000
    bpl     .Lcopy
    and     r4, r3, #0xF00
    tst     lr, #0xC                    @ The next row is often copied too.
    ldrne   r11, =0x11111111
    bne     .Lnext_row
    add     r2, r2, #8
    mov     lr, lr, lsr #2
    add     r3, r3, r4, lsl #16
    b       .Lcopy
    .pool
    .size dimetric_apply, . - dimetric_apply
    .thumb
    .text
