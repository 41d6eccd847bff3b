@ The survey's two loops, in ARM code in IWRAM. rows.rs has their readable twins.

    .syntax unified
    .section .iwram.dimetric.read_rows, "ax", %progbits
    .arm
    .balign 4
    .global dimetric_read_rows
    .type dimetric_read_rows, %function

    @ On the stack.
    .set .LABOVE, 0                     @ Bytes to the row above; 0 in the first row.
    .set .LDETAILED, 4
    .set .LROWS, 8
    .set .LCELLS, 12
    .set .LQUARTERS, 16
    .set .LCOUNT, 20
    .set .LSTRIDE, 24
    .set .LCOLUMNS, 28
    .set .LFIRST_COLUMN, 32

@ Judges the edge from the cell in \from, which it changes, to the cell in r1.
.macro dimetric_edge from, fence, forwards, back
    tst     \from, #\fence
    and     \from, \from, #255
    and     r12, r1, #255
    sub     \from, r12, \from
    movne   \from, #256                 @ A fence is a rise that nobody climbs or drops.
    cmp     \from, r11, lsr #24
    orrgt   \forwards, \forwards, r10
    cmn     \from, r11, lsr #24
    orrlt   \back, \back, r10
    mov     r12, r11, lsl #8
    cmp     \from, r12, lsr #24
    orrgt   \back, \back, r10
    cmn     \from, r12, lsr #24
    orrlt   \forwards, \forwards, r10
.endm

@ r0: the next cell; r1, r2, r3: the cell, and those west and north of it; r4-r9: the row's masks,
@ which end at bit 31; r10: the cell's two bits; r11: climb << 24 | drop << 16 | barring flags.
dimetric_read_rows:
    push    {r4-r11, lr}
    ldmia   r0, {r4-r7}
    ldmia   r1, {r8-r11}
    mov     r2, #0
    mov     r3, #0
    push    {r2-r10}
.Lsurvey_row:
    ldr     lr, [sp, #.LABOVE]
    ldr     r0, [sp, #.LCELLS]
    ldr     r12, [sp, #.LCOLUMNS]
    mov     r10, #3
    mov     r12, r12, lsl #1
    mov     r10, r10, ror r12
    mov     r4, #0
    mov     r5, #0
    mov     r6, #0
    mov     r7, #0
    mov     r8, #0
    mov     r9, #0
    ldrh    r2, [r0]
.Lsurvey_cell:
    ldrh    r3, [r0, -lr]
    ldrh    r1, [r0], #2
    sub     r12, r1, #1
    orr     r12, r12, r1
    movs    r12, r12, lsr #8
    teqeq   r1, r2
    teqeq   r1, r3
    bne     .Lsurvey_judge              @ It has flags or no ground, or differs from a neighbour.
    movs    r10, r10, lsl #2
    bne     .Lsurvey_cell
    b       .Lsurvey_row_end
.Lsurvey_judge:
    tst     r1, r11
    orrne   r4, r4, r10
    tst     r1, #255
    orreq   r4, r4, r10
    tst     r1, #1 << 12
    orrne   r9, r9, r10
    dimetric_edge r2, 1024, r5, r6
    dimetric_edge r3, 2048, r7, r8
    mov     r2, r1
    movs    r10, r10, lsl #2
    bne     .Lsurvey_cell

.Lsurvey_row_end:
    @ r2, r3: the blocked quarters, gathered from the row's end.
    ldr     r0, [sp, #.LQUARTERS]
    ldr     r1, [sp, #.LCOLUMNS]
    ldr     lr, [sp, #.LSTRIDE]
    mvn     r2, #0
    mvn     r3, #0
    mov     r10, r1, lsl #1
    cmp     r0, #0
    moveq   r2, r2, lsl r10
    moveq   r3, r2
    beq     2f
    add     r12, r0, lr
    str     r12, [sp, #.LQUARTERS]
1:  subs    r1, r1, #1
    ldrb    r12, [r0, r1]
    and     lr, r12, #3
    orr     r2, lr, r2, lsl #2
    and     r12, r12, #12
    mov     r3, r3, lsl #2
    orr     r3, r3, r12, lsr #2
    bne     1b
    ldr     lr, [sp, #.LSTRIDE]
2:  ldr     r1, [sp, #.LFIRST_COLUMN]
    mov     r1, r1, lsl #1
    rsb     r12, r1, #32
    sub     r10, r12, r10               @ From the masks' place to their own.
    mov     r2, r2, ror r12             @ The ones above the row come round below it.
    mov     r3, r3, ror r12
    orr     r2, r2, r4, lsr r10
    orr     r3, r3, r4, lsr r10
    ldr     r12, =0x55555555
    and     r5, r12, r5, lsr r10
    and     r6, r12, r6, lsr r10
    mov     r7, r7, lsr r10
    mov     r8, r8, lsr r10
    mov     r9, r9, lsr r10
    ldmib   sp, {r1, r4, r12}
    stmia   r4!, {r2, r3, r5-r9}
    mov     r0, lr, lsl #1
    orr     r1, r1, r9
    add     r12, r12, r0
    stmia   sp, {r0, r1, r4, r12}
    ldr     r2, [sp, #.LCOUNT]
    subs    r2, r2, #1
    str     r2, [sp, #.LCOUNT]
    bne     .Lsurvey_row
    mov     r0, r1
    add     sp, sp, #36
    pop     {r4-r11, lr}
    bx      lr
    .pool
    .size dimetric_read_rows, . - dimetric_read_rows

    .section .iwram.dimetric.write_nodes, "ax", %progbits
    .arm
    .balign 4
    .global dimetric_write_nodes
    .type dimetric_write_nodes, %function

@ r0: the rows; r1: the block's size; r2: the first node.
dimetric_write_nodes:
    push    {r4-r11, lr}
    mov     r12, sp

    @ From the last row of sub-cells to the first, push the steps that fail: east, west, south, north.
    @ r9, r10: what the row below adds to the steps south and north.
    add     r11, r1, #17
    mov     r11, r11, lsr #1
    rsb     r11, r11, r11, lsl #3
    add     r11, r0, r11, lsl #2
    mvn     r9, #0
    mvn     r10, #0
1:  ldmia   r11, {r3-r6}
    orr     r7, r4, r5
    orr     r7, r4, r7, lsr #1
    orr     r8, r4, r6
    orr     r8, r4, r8, lsr #1
    orr     r9, r9, r4
    orr     r10, r10, r4
    push    {r7-r10}
    orr     r5, r3, r5
    orr     r5, r3, r5, lsr #1
    orr     r6, r3, r6
    orr     r6, r3, r6, lsr #1
    orr     r7, r3, r4
    mov     r8, r7
    push    {r5-r8}
    ldr     r9, [r11, #16]
    ldr     r10, [r11, #20]
    orr     r9, r9, r3
    orr     r10, r10, r3
    cmp     r11, r0
    sub     r11, r11, #SURVEY_ROW_BYTES
    bne     1b
    str     r12, [sp]                   @ The first row of the margin is never read.

    @ r0: the steps of this row of nodes, from the one before the tile; r3: the failed moves north.
    add     r0, sp, #16
.Lnodes_row:
    mov     r4, #0
    mov     r5, #0
    mov     r6, #0
    mov     r7, #0
    add     lr, r0, r1, lsl #4
    mov     r12, r0
1:  orr     r8, r6, r7                  @ Steps along the block's side, for a move east or west.
    ldmia   r12!, {r9, r10}
    orr     r4, r4, r9
    orr     r5, r5, r10
    ldmia   r12!, {r9, r10}
    orr     r6, r6, r9
    orr     r7, r7, r10
    cmp     r12, lr
    bne     1b
    ldmia   r12, {r9, r10}
    orr     r9, r9, r10
    orr     r9, r9, r4
    orr     r9, r9, r5                  @ The same, for a move south or north.
    mov     r10, #0
    mov     lr, r1
2:  orr     r8, r8, r8, lsr #1
    subs    lr, lr, #1
    beq     3f
    orr     r10, r9, r10, lsr #1
    orr     r4, r4, r4, lsr #1
    orr     r5, r5, r5, lsr #1
    orr     r6, r6, r6, lsr #1
    orr     r7, r7, r7, lsr #1
    b       2b
3:  orr     r4, r4, r8
    orr     r5, r5, r8
    orr     r6, r6, r10
    mov     r8, r3
    orr     r3, r7, r10
    sub     r7, r0, sp
    add     r0, r0, #16
    cmp     r7, #16
    beq     .Lnodes_row

    @ Every fourth node at once, a nibble each.
    ldr     r9, =0x1111
    mvn     r10, #15
    mov     lr, #4
4:  bic     r11, r9, r8, lsr #2
    bic     r12, r9, r4, lsr #2
    orr     r11, r11, r12, lsl #1
    bic     r12, r9, r6, lsr #2
    orr     r11, r11, r12, lsl #2
    bic     r12, r9, r5, lsr #1
    orr     r11, r11, r12, lsl #3
    orr     r12, r10, r11, lsr #12
    strh    r12, [r2, #24]
    orr     r12, r10, r11, lsr #8
    strh    r12, [r2, #16]
    orr     r12, r10, r11, lsr #4
    strh    r12, [r2, #8]
    orr     r12, r10, r11
    strh    r12, [r2], #2
    mov     r4, r4, lsr #1
    mov     r5, r5, lsr #1
    mov     r6, r6, lsr #1
    mov     r8, r8, lsr #1
    subs    lr, lr, #1
    bne     4b
    add     r2, r2, #128 - 8
    cmp     r7, #17 * 16
    bne     .Lnodes_row
    ldr     sp, [sp]
    pop     {r4-r11, lr}
    bx      lr
    .pool
    .size dimetric_write_nodes, . - dimetric_write_nodes
