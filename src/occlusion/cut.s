@ The pixel cut, in ARM code in IWRAM. cut.rs has the readable twins and the arguments.
@ Every pointer is aligned to 4.

    .syntax unified
    .section .iwram.dimetric.trace, "ax", %progbits
    .arm
    .balign 4
    .global dimetric_trace
    .type dimetric_trace, %function

@ One row of a pattern in \even and \odd, to a stencil word in \even.
@ r8: the bias in each byte; r9: its limit, at the floor; r12: 0x01010101.
.macro dimetric_last_row even, odd
    add     \even, \even, r8
    add     \odd, \odd, r8
    and     \even, r12, \even, lsr #7
    and     \odd, r12, \odd, lsr #7
    orr     \even, \even, \odd, lsl #4
    rsb     \even, \even, \even, lsl #4
.endm

.macro dimetric_row even, odd
    dimetric_last_row \even, \odd
    cmp     r8, r9
    addlo   r8, r8, r12
.endm

@ r0: the card; r1: the view's grid; r2: the stencil; r3: the view pixel of its first word.
@ It works along each row of tiles. In the loop:
@ r0: relief; r1: stencil; r2: the end of the row's relief; r3: the threshold in the row's last
@ line; r4-r7: zero; r10: the threshold in its first; r11: the row's bit; lr: the result.
@ Bits 0 and 1 of the result are set while this row's upper and lower half hide something.
@
@ The stack has seven words:
@    0 the lines from this row to the card's last half tile     4 the floor
@    8 the bytes of relief under the card in a row             12 the bytes from there to the next
@   16 the card's height in this row's first line              20 the patterns   24 their number
dimetric_trace:
    push    {r4-r11, lr}
    ldmia   r0, {r4-r9}                 @ left, top, right, bottom, depth, floor
    and     lr, r7, #4
    bic     r0, r5, #7
    sub     r8, r8, r0
    sub     r8, r8, #1
    mov     r10, r3, asr #19
    mov     r3, r3, lsl #16
    mov     r3, r3, asr #19
    rsb     r0, r10, r4, asr #3         @ the first column in the stencil
    rsb     r11, r3, r5, asr #3         @ the first row
    rsb     r10, r10, r6, asr #3
    rsb     r3, r3, r7, asr #3
    cmp     r10, #8
    cmpls   r3, #8
    cmpls   r0, r10
    cmpls   r11, r3
    bhi     .Ldecline
    sub     r10, r10, r0                @ columns, less one
    sub     r3, r3, r11                 @ rows, less one
    add     r0, r0, r0, lsl #3
    add     r0, r0, r11
    add     r2, r2, r0, lsl #5
    mov     r0, #8
    mov     r11, r11, lsl #1
    mov     r11, r0, lsl r11
    ldmia   r1!, {r0, r6, r7, r12}      @ the view's origin and size
    sub     r4, r4, r0
    sub     r5, r5, r6
    movs    r4, r4, asr #3
    movspl  r5, r5, asr #3
    bmi     .Ldecline
    add     r0, r4, r10
    add     r6, r5, r3
    cmp     r0, r7
    cmplo   r6, r12
    bhs     .Ldecline
    mla     r4, r7, r5, r4
    orr     r5, lr, r3, lsl #3
    ldmia   r1, {r0, r12, lr}           @ relief, patterns and their number
    add     r0, r0, r4, lsl #2
    mov     r1, r2
    add     r10, r10, #1
    sub     r7, r7, r10
    mov     r6, r10, lsl #2
    mov     r7, r7, lsl #2
    mov     r2, r5
    mov     r3, r9
    push    {r2, r3, r6-r8, r12, lr}
    ldr     r12, =0x01010101
    mov     lr, #0
.Lrow:                                  @ r3: the floor; r6: bytes across; r8: the card's height
    add     r2, r0, r6
    cmp     r8, r3
    movge   r10, r8
    movlt   r10, r3
    sub     r8, r8, #7
    cmp     r8, r3
    movge   r3, r8
.Lzero:
    mov     r4, #0
    mov     r5, #0
    mov     r6, #0
    mov     r7, #0
.Ltile:
    ldr     r8, [r0], #4
    and     r9, r8, #0xFC00
    cmp     r9, #(TRACE_MOST_CODE << 10)
    bhi     .Lgive_up
    sub     r9, r3, r9, lsr #9
    mov     r8, r8, ror #10
    cmp     r9, r8, lsr #22
    blt     .Lnot_clear
    orr     lr, lr, #4
    stmia   r1!, {r4-r7}
    stmia   r1, {r4-r7}
    add     r1, r1, #(STENCIL_COLUMN - 16)
    cmp     r0, r2
    bne     .Ltile
.Lrow_done:
    ands    r2, lr, #3
    bicne   lr, lr, #3
    mlane   lr, r11, r2, lr
    mov     r11, r11, lsl #2
    ldmia   sp, {r2, r3, r6-r8}
    sub     r8, r8, #8
    subs    r2, r2, #8
    str     r2, [sp]
    str     r8, [sp, #16]
    add     r0, r0, r7
    add     r7, r6, r6, lsl #3
    sub     r1, r1, r7, lsl #3          @ back 288 bytes for each column
    add     r1, r1, #32
    bpl     .Lrow
    mov     r0, lr
.Lleave:
    add     sp, sp, #28
    pop     {r4-r11, lr}
    bx      lr

.Lnot_clear:
    mov     r5, r8, lsr #22             @ its lowest
    cmp     r5, r10
    bgt     .Lhidden
    orr     lr, lr, #4
    tst     r8, #0x3F
    beq     .Lflat
    mov     r8, r8, lsl #10
    ldr     r6, [sp, #24]
    cmp     r6, r8, lsr #16
    bls     .Lgive_up
    ldr     r6, [sp, #20]
    push    {r0, r2, r3, r10, r11}
    mov     r8, r8, lsr #16
    add     r0, r6, r8, lsl #6
    add     r5, r5, #127
    sub     r8, r5, r10
    sub     r9, r5, r3
    mul     r8, r12, r8
    mul     r9, r12, r9
    ldmia   r0!, {r2-r7, r10, r11}
    dimetric_row r2, r3
    dimetric_row r4, r5
    dimetric_row r6, r7
    dimetric_row r10, r11
    stmia   r1!, {r2, r4, r6, r10}
    orrs    r2, r2, r4
    orrseq  r6, r6, r10
    orrne   lr, lr, #1
    ldr     r2, [sp, #20]               @ the stack's first word, under the five just pushed
    cmp     r2, #0
    beq     .Lmixed_done                @ the card ends in the upper half
    ldmia   r0, {r2-r7, r10, r11}
    dimetric_row r2, r3
    dimetric_row r4, r5
    dimetric_row r6, r7
    dimetric_last_row r10, r11
    stmia   r1, {r2, r4, r6, r10}
    orrs    r2, r2, r4
    orrseq  r6, r6, r10
    orrne   lr, lr, #2
.Lmixed_done:
    pop     {r0, r2, r3, r10, r11}
    add     r1, r1, #(STENCIL_COLUMN - 16)
    cmp     r0, r2
    bne     .Lzero
    b       .Lrow_done

.Lhidden:
    mvn     r4, #0
    mvn     r5, #0
    mvn     r6, #0
    mvn     r7, #0
    stmia   r1!, {r4-r7}
    stmia   r1!, {r4-r7}
.Lmarked:
    orr     lr, lr, #3
    add     r1, r1, #(STENCIL_COLUMN - 32)
    cmp     r0, r2
    bne     .Lzero
    b       .Lrow_done

@ A flat tile that the card passes through: the rows below the crossing are hidden.
.Lflat:
    sub     r8, r10, r5
    sub     r9, r8, #8
.Lflat_row:
    mov     r4, r8, asr #31
    str     r4, [r1], #4
    sub     r8, r8, #1
    cmp     r8, r9
    bne     .Lflat_row
    b       .Lmarked

.Ldecline:
    sub     sp, sp, #28
.Lgive_up:
    mvn     r0, #0
    b       .Lleave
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
    add     r8, r2, #STENCIL_COLUMN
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

@ r0: picture; r1: out; r2: stencil; r12: the shift left; lr: two bits for each row of tiles, set
@ for a half that the stencil touches, then a 1. r3 is the shift right, with the tiles across in
@ bits 8 to 11; while it works along a row, the tiles left are in its top byte, less one.
dimetric_apply:
    push    {r4-r11, lr}
    mov     lr, r3, lsr #12
    bic     r3, r3, lr, lsl #12
    and     r12, r3, #0xFF
    rsb     r12, r12, #32
    and     r4, r3, #0xF00
    sub     r3, r3, #0x1000000
.Lpicture_row:                          @ r4: the tiles across, times 256
    add     r3, r3, r4, lsl #16
    tst     lr, #3
    beq     .Lcopy
.Lacross:
    tst     lr, #1
    beq     .Lcopy_upper
    dimetric_half_tile
.Llower:
    dimetric_half_tile
    add     r2, r2, #(STENCIL_COLUMN - 32)
    subs    r3, r3, #0x1000000
    bpl     .Lacross
    and     r4, r3, #0xF00
    sub     r2, r2, r4
    sub     r2, r2, r4, lsr #3          @ back 288 bytes for each column
.Lnext_row:
    add     r2, r2, #32
    mov     lr, lr, lsr #2
    cmp     lr, #1
    bhi     .Lpicture_row
    pop     {r4-r11, lr}
    bx      lr
.Lcopy_upper:
    ldmia   r0!, {r4-r7}
    stmia   r1!, {r4-r7}
    add     r2, r2, #16
    b       .Llower
.Lcopy:
    ldmia   r0!, {r4-r11}
    stmia   r1!, {r4-r11}
    subs    r3, r3, #0x1000000
    bpl     .Lcopy
    and     r4, r3, #0xF00
    b       .Lnext_row
    .size dimetric_apply, . - dimetric_apply
    .thumb
    .text
