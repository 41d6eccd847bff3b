@ The trace of a card in a packed view, in ARM code in IWRAM. It unpacks the relief under the card
@ onto the stack, and gives that to dimetric_trace as a small view of its own, unless no tile is
@ high enough to hide anything. The twin is `trace_any`, through `PackedRelief::tile`.

    .syntax unified
    .section .iwram.dimetric.trace_packed, "ax", %progbits
    .arm
    .balign 4
    .global dimetric_trace_packed
    .type dimetric_trace_packed, %function

@ The stack frame: the first nine words of a Grid, the card's floor, and up to 9x9 tiles.
    .equ DIMETRIC_ACROSS, 8
    .equ DIMETRIC_FLOOR, 36
    .equ DIMETRIC_PATCH, 40
    .equ DIMETRIC_FRAME, DIMETRIC_PATCH + 81 * 4

@ The arguments and the result are dimetric_trace's.
dimetric_trace_packed:
    push    {r0, r2-r11, lr}
    sub     sp, sp, #DIMETRIC_FRAME
    ldmia   r0, {r4-r9}                 @ left, top, right, bottom, depth, floor
    mov     lr, r9
    bic     r2, r4, #7
    bic     r3, r5, #7
    sub     r6, r6, r2
    sub     r7, r7, r3
    cmp     r6, #71
    cmpls   r7, #71
    bhi     .Lpacked_give_up
    mov     r0, #1
    add     r6, r0, r6, lsr #3
    add     r7, r0, r7, lsr #3
    add     r0, sp, #DIMETRIC_PATCH
    mov     r9, r0
    mov     r12, sp
    stmia   r12!, {r2, r3, r6, r7, r9}
    add     r4, r1, #GRID_PATTERNS
    ldmia   r4, {r4, r5, r10, r11}      @ the patterns and the splits, with their numbers
    stmia   r12, {r4, r5, r10, r11, lr}
    ldmia   r1, {r4, r5}                @ the view's origin
    sub     r4, r2, r4
    sub     r5, r3, r5
    mov     r4, r4, asr #3
    mov     r5, r5, asr #3
    sub     r8, r8, r3
    sub     r8, r8, #8
    ldr     r12, [r1, #GRID_COMMON]

@ r0: the next tile of the patch; r4, r5: the view's column and row at the start of this row;
@ r7: the rows left, and bit 31 once a tile may hide something; r8: the card's height in this
@ row's last line; r12: the common heights.
.Lpacked_row:
    add     r2, r1, #GRID_ROWS
    ldmia   r2, {r2, r3, r10, r11}      @ the rows and their number, the bytes and their number
    cmp     r5, r3
    addlo   r2, r2, r5, lsl #3
    ldmialo r2, {r2, r9}                @ first column and length; first tile, which is in set 0
    movhs   r2, #0
    mov     r3, r2, lsr #16
    sub     r2, r2, r3, lsl #16
    sub     r2, r4, r2
    add     r10, r10, r9
    subs    r11, r11, r9
    cmphs   r11, r3
    movlo   r3, #0
    ldr     lr, [sp, #DIMETRIC_FLOOR]
    cmp     r8, lr
    movgt   lr, r8
    add     r6, r0, r6, lsl #2

@ r2: the tile's place in the row's stretch; r3: the stretch's length; r6: the end of the patch's
@ row; r10: the stretch's bytes; lr: the greatest height that hides nothing in this row.
.Lpacked_tile:
    cmp     r2, r3
    ldrblo  r11, [r10, r2]
    movhs   r11, #0
    cmp     r11, #GRID_COMMON_HEIGHTS
    bhs     .Lpacked_rare
    ldr     r11, [r12, r11, lsl #2]
.Lpacked_store:
    str     r11, [r0], #4
    and     r9, r11, #0xFC00
    sub     r9, lr, r9, lsr #9
    mov     r11, r11, lsl #22
    cmp     r9, r11, lsr #22
    orrlt   r7, r7, #0x80000000
    add     r2, r2, #1
    cmp     r0, r6
    bne     .Lpacked_tile
    ldr     r6, [sp, #DIMETRIC_ACROSS]
    add     r5, r5, #1
    sub     r8, r8, #8
    sub     r7, r7, #1
    tst     r7, #15
    bne     .Lpacked_row

    mov     r1, sp
    add     r0, sp, #DIMETRIC_FRAME
    ldmia   r0, {r0, r2, r3}
    cmp     r7, #0
    moveq   r0, #4                      @ nothing is hidden
    blne    dimetric_trace
.Lpacked_leave:
    add     sp, sp, #(DIMETRIC_FRAME + 12)
    pop     {r4-r11, lr}
    bx      lr

@ r11: the tile's byte. It comes back as its relief, or gives up at a live tile or at damage.
.Lpacked_rare:
    ldr     r9, [r1, #GRID_NUMBERS]
    sub     r9, r10, r9
    add     r9, r9, r2
    mov     r9, r9, lsr #5
    sub     r11, r11, #GRID_COMMON_HEIGHTS
    push    {r2-r5}
    add     r2, r1, #GRID_STARTS
    ldmia   r2!, {r3-r5}                @ the starts, the rare heights and their number
    ldr     r9, [r3, r9, lsl #2]
    add     r9, r9, r11
    cmp     r9, r5
    bhs     .Lpacked_rare_read
    ldr     r5, [r1, #GRID_SHAPE_BITS]
    cmp     r5, #16
    ldreq   r9, [r4, r9, lsl #2]
    addne   r9, r4, r9, lsl #1
    ldrhne  r9, [r9]
    ldmia   r2, {r3, r4}                @ the shapes and their number
    mov     r11, r9, lsr r5
    sub     r9, r9, r11, lsl r5
    cmp     r9, r4
    ldrlo   r9, [r3, r9, lsl #2]
.Lpacked_rare_read:                     @ the carry is set if it could not be
    pop     {r2-r5}
    add     r11, r11, r9
    and     r9, r9, #0xFC00
    cmplo   r9, #(GRID_LIVE << 10)
    blo     .Lpacked_store
.Lpacked_give_up:
    mvn     r0, #0
    b       .Lpacked_leave
    .size dimetric_trace_packed, . - dimetric_trace_packed

@ Stands for dimetric_find_mask: a packed view has no masks, so anything may be in front.
    .global dimetric_assume_mask
    .type dimetric_assume_mask, %function
dimetric_assume_mask:
    mov     r0, #1
    bx      lr
    .size dimetric_assume_mask, . - dimetric_assume_mask
    .thumb
    .text
