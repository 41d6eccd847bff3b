@ Unpacks a band of a view's tiles from ROM into video memory. It is an overlay: it is copied to the
@ stack and runs there, so it refers to nothing outside itself. asm.rs has the job's layout, and
@ `Band::for_each_run` and `Tiles::quad` are the readable twin.
@
@ A tile takes about 160 cycles, of which 116 are its loads and stores.

    .syntax unified
    .section .rodata.dimetric.unpack, "a", %progbits
    .arm
    .balign 4
    .global dimetric_unpack

@ Writes half a tile. \pair has the starts of its two blocks, the left one's in the low half.
@ The left block's rows go to the even registers and the right one's to the odd, so that one store
@ interleaves them.
.macro dimetric_two_blocks pair
    mov     r11, \pair, lsr #16
    sub     r10, \pair, r11, lsl #16
    add     r10, r12, r10, lsl #2
    add     r11, r12, r11, lsl #2
    ldmia   r10, {r4, r6, r8, r10}
    ldmia   r11, {r5, r7, r9, r11}
    stmia   r0!, {r4-r11}
.endm

@ r0: the job. It stops early, with the job at that row, if a row is in another set or is damaged.
dimetric_unpack:
    push    {r0, r4-r11, lr}
    mov     r8, r0

@ A run ends at the band's edge, at the ring's seam, and where the row's stretch starts or ends.
@ r8: the job; r1: the row's first slot; r2: the row; r3: the column; r4, r5: the rows and their
@ number; r7: the band's end; r9: the column of slot 0; r11: video memory.
.Lrun:
    ldmia   r8, {r1-r5, r7, r9, r11}
    cmp     r2, r5
    addlo   r4, r4, r2, lsl #3
    ldmialo r4, {r4, r5}                @ the stretch: its first column and length, and first tile
    movhs   r4, #0
    ldrh    r1, [r1]
    and     r1, r1, #0x3E0
    sub     r9, r3, r9
    and     r9, r9, #31
    add     r1, r1, r9
    add     r0, r11, r1, lsl #6
    sub     r7, r7, r3                  @ the run's length
    rsb     r9, r9, #32
    cmp     r7, r9
    movgt   r7, r9
    mov     r10, r4, lsr #16
    sub     r4, r4, r10, lsl #16
    subs    r4, r3, r4                  @ the place in the stretch
    submi   r9, r4, r4, lsl #1
    subpl   r9, r10, r4
    sub     r9, r9, #1
    cmp     r9, r7
    addlo   r7, r9, #1
    add     r3, r3, r7
    str     r3, [r8, #UNPACK_COLUMN]
    cmp     r4, r10
    bhs     .Lblank

    add     r5, r5, r4
    add     r1, r8, #UNPACK_ARRAYS
    ldmia   r1!, {r2, r3, r4, r12}      @ the set's first tile, its tiles, groups and blocks
    sub     r5, r5, r2                  @ the tile's index
    cmp     r5, r3
    bhs     .Lleave_unpack
    mov     r2, r5, lsr #5
    add     r4, r4, r2, lsl #3
    ldmia   r4, {r4, r6, r9}            @ its group's bits and count, and the next group's bits
    and     r2, r5, #31
    rsb     r10, r2, #32
    mov     r9, r9, lsl r10
    orr     r9, r9, r4, lsr r2          @ the bits from this tile on
    mov     r2, #1
    rsb     r3, r2, r2, lsl r7
    and     r3, r3, r9
    orr     r3, r3, r2, lsl r7
    mov     r4, r4, lsl r10             @ the bits before it, which are counted in parallel
    adr     r2, .Lmasks
    ldmia   r2, {r2, r7, r9}
    and     r2, r2, r4, lsr #1
    sub     r4, r4, r2
    and     r2, r7, r4, lsr #2
    and     r4, r4, r7
    add     r4, r4, r2
    add     r4, r4, r4, lsr #4
    and     r4, r4, r9
    add     r4, r4, r4, lsl #8
    add     r4, r4, r4, lsl #16
    add     r6, r6, r4, lsr #24         @ the earlier tiles that have a quad of their own
    ldmia   r1, {r1, r2, r4, r7, r9}    @ own, common, the last start in each, and is_long
    cmp     r9, #0
    subne   r5, r5, r6                  @ the earlier tiles that have a byte
    cmp     r4, r6
    cmphs   r7, r5
    blo     .Lleave_unpack
    add     r2, r2, r5
    mov     r6, r6, lsl r9
    add     r1, r1, r6, lsl #2

@ r0: the next slot; r1: the next own quad; r2: the next byte; r3: a bit for each tile left, set if
@ it has its own quad, then a 1; r8: the job; r12: the blocks.
@ A tile's quad goes to r4, for its upper half, and lr.
.Lnext_tile:
    movs    r3, r3, lsr #1
    beq     .Lrun_done
    bcc     .Lcommon
    ldr     r4, [r8, #UNPACK_IS_LONG]
    cmp     r4, #0
    ldmiane r1!, {r4, lr}
    bne     .Lblocks
    ldr     r5, [r1], #4                @ see TileSet::short_quad
    ldrb    r6, [r2], #1
    ldr     r7, .Lshort_mask
    and     r4, r7, r5
    and     r9, r7, r7, lsl #6          @ 0x0F000F00
    orr     r6, r6, r6, lsl #12
    and     r6, r9, r6, lsl #8
    bic     r7, r7, r9
    and     lr, r7, r5, ror #10
    orr     lr, lr, r6
    b       .Lblocks
.Lcommon:
    ldrb    r4, [r2], #1
    ldr     r5, [r8, #UNPACK_QUADS]
    add     r4, r5, r4, lsl #3
    ldmia   r4, {r4, lr}
.Lblocks:
    ldr     r5, [r8, #UNPACK_LAST_BLOCK]
    cmp     r5, r4
    cmphs   r5, r4, lsl #16
    cmphs   r5, lr
    cmphs   r5, lr, lsl #16
    blo     .Lleave_unpack
    dimetric_two_blocks r4
    dimetric_two_blocks lr
    ldr     r8, [sp]
    b       .Lnext_tile

@ r7 tiles of sky.
.Lblank:
    mov     r1, #0
    mov     r2, #0
    mov     r3, #0
    mov     r4, #0
.Lblank_tile:
    stmia   r0!, {r1-r4}
    stmia   r0!, {r1-r4}
    stmia   r0!, {r1-r4}
    stmia   r0!, {r1-r4}
    subs    r7, r7, #1
    bgt     .Lblank_tile

.Lrun_done:
    ldmia   r8, {r1-r3}
    ldr     r7, [r8, #UNPACK_END_COLUMN]
    cmp     r3, r7
    blt     .Lrun
    add     r1, r1, #2
    add     r2, r2, #1
    ldr     r3, [r8, #UNPACK_FIRST_COLUMN]
    stmia   r8, {r1-r3}
    ldr     r7, [r8, #UNPACK_END_ROW]
    cmp     r2, r7
    blt     .Lrun
.Lleave_unpack:
    pop     {r0, r4-r11, lr}
    bx      lr

.Lmasks:
    .word   0x55555555, 0x33333333, 0x0F0F0F0F
.Lshort_mask:
    .word   0x0FFC0FFC
    @ This fails if the routine outgrows the room that is kept for it.
    .org    dimetric_unpack + UNPACK_BYTES
    .thumb
    .text
