@ The inner loop of the search from cell to cell. It is copied to the stack and runs there, so it
@ refers to nothing outside itself. expand.rs is its readable twin, and asm.rs has the job's layout.

    .syntax unified
    .section .rodata.dimetric.expand_cells, "a", %progbits
    .arm
    .balign 4
    .global dimetric_expand_cells

    .equ DIMETRIC_SKY, 0x4000
@ The stack while links are worked out: the cell's index, its bits if it is plain ground, the highest
@ floor that has headroom under its ceiling, 1 on a deck or TO_DECK under one, and its corners' heights.
    .equ DIMETRIC_PLAIN, 4
    .equ DIMETRIC_HEADROOM, 8
    .equ DIMETRIC_PLANE, 12
    .equ DIMETRIC_NORTH_WEST, 16
    .equ DIMETRIC_NORTH_EAST, 20
    .equ DIMETRIC_SOUTH_WEST, 24
    .equ DIMETRIC_SOUTH_EAST, 28

@ Offers the cost in r7 to the next node on a side. If the edge is open both ways, its links go in r0.
.macro dimetric_cell_straight side, by
    ands    r0, r8, #(CELLS_OPEN << (4 * \side))
    beq     1f
    add     r1, r9, #\by
    tst     r8, #(CELLS_TO_DECK << (4 * \side))
    orrne   r1, r1, #32
    bl      .Lcells_offer
    tst     r8, #(CELLS_BOTH_WAYS << (4 * \side))
    moveq   r0, #0
    beq     1f
    cmp     r0, #0
    bleq    .Lcells_links
1:
.endm

@ The same across a corner, given where the two links to it are.
.macro dimetric_cell_diagonal first, first_at, second, second_at, by
    mov     r0, \first, lsr #\first_at
    and     r1, r0, \second, ror #\second_at
    eor     r0, r0, \second, ror #\second_at
    bic     r0, r1, r0, lsr #1          @ Both ways on each, and to one level.
    tst     r1, #CELLS_TO_DECK
    add     r1, r9, #\by
    orrne   r1, r1, #32
    tst     r0, #CELLS_BOTH_WAYS
    blne    .Lcells_offer
.endm

@ Finds the floor of cell r1, whose bits are r0, for a head at height r2. It leaves the floor's flags
@ in r0, TO_DECK or 0 in r2, its height and its rises in r3-r5, and its ceiling in r6: -1 for no floor.
.macro dimetric_cell_floor
    tst     r0, #0x1000
    ldrne   r3, [r11, #CELLS_DETAILS]
    cmpne   r3, #0
    mov     r6, #DIMETRIC_SKY
    bne     1f
    and     r3, r0, #255
    ldr     r4, [r11, #CELLS_STEP]
    mul     r3, r4, r3
    mov     r4, #0
    mov     r5, #0
    b       3f
1:  add     r1, r1, r1, lsl #1
    add     r3, r3, r1, lsl #2
    ldrh    r1, [r3, #8]
    movs    r4, r1, lsl #17
    bmi     .Lcells_give_up             @ It is stacked.
    bcc     2f
    mov     r4, r1, lsl #22
    cmp     r2, r4, lsr #22
    movle   r6, r4, lsr #22
    ble     2f
    and     r2, r0, #0x4000
    and     r0, r0, #0x8000
    and     r1, r1, #0x3C00
    mov     r0, r0, lsr #2
    orr     r0, r0, r2, lsr #6
    orr     r0, r0, r1, lsr #10
    mov     r2, #CELLS_TO_DECK
    ldrsb   r4, [r3, #6]
    ldrsb   r5, [r3, #7]
    ldrh    r3, [r3, #4]
    b       4f
2:  ldrsb   r4, [r3, #2]
    ldrsb   r5, [r3, #3]
    ldrh    r3, [r3]
3:  tst     r0, #255
    mvneq   r6, #0
    and     r2, r0, #0xC00
    and     r0, r0, #0x2300
    orr     r0, r0, r2, lsr #9
    mov     r2, #0
4:
.endm

@ Adds the link on one side to r10, whose bits from 16 say which sides may have one. r1 is the index
@ of the cell there.
.macro dimetric_cell_link side, first, second
    ldr     r0, [r11, #CELLS_TERRAIN]
    add     r0, r0, r1, lsl #1
    ldrh    r0, [r0]
    ldr     r2, [sp, #DIMETRIC_PLAIN]
    cmp     r0, r2
    moveq   r0, #(CELLS_OPEN | CELLS_BOTH_WAYS)
    ldrne   r8, [sp, #\first]
    ldrne   r9, [sp, #\second]
    movne   r7, #(1 << (\side ^ 2))
    blne    .Lcells_edge
    orr     r10, r10, r0, lsl #(4 * \side)
.endm

@ r10: the nodes; r11: the job. While a node is expanded:
@ r5, r6: the links of its neighbours to the north and east, and to the south and west;
@ r7: 65,535 less the cost to offer, in the upper half; r8: its links; r9: its cell's first node.
dimetric_expand_cells:
    push    {r4-r11, lr}
    mov     r11, r0
    str     sp, [r11, #CELLS_STACK]
    ldr     r10, [r11, #CELLS_NODES]
.Lcells_next:
    ldr     r5, [r11, #CELLS_BUDGET]
    cmp     r5, #CELLS_RESERVE
    mvnlt   r0, #0
    blt     .Lcells_stop
    ldr     r4, [r11, #CELLS_TOTAL]
.Lcells_bucket:
    and     r2, r4, #15
    ldrb    r3, [r11, r2]
    subs    r3, r3, #1
    bmi     .Lcells_empty
    ldr     r0, [r11, #CELLS_BUCKETS]
    add     r1, r2, r3, lsl #4
    add     r0, r0, r1, lsl #1
    ldrh    r1, [r0]
    add     r0, r11, #CELLS_GOAL
    ldmia   r0, {r6-r8}                 @ the goal and the rows
    cmp     r1, r6
    mvneq   r0, #1
    beq     .Lcells_stop
    mov     r0, r1, lsr #6
    cmp     r0, r7
    blo     .Lcells_stop
    cmp     r0, r8
    bhs     .Lcells_stop
    strb    r3, [r11, r2]
    sub     r5, r5, #CELLS_NODE_CYCLES
    str     r5, [r11, #CELLS_BUDGET]
    ldr     r7, [r10, r1, lsl #2]
    tst     r7, #(CELLS_CLOSED << 16)
    bne     .Lcells_next
    movs    r0, r7, lsr #16
    bleq    .Lcells_links
    orr     r8, r0, #CELLS_CLOSED
    add     r0, r10, r1, lsl #2
    strh    r8, [r0, #2]
    bic     r9, r1, #32
    mov     r7, r7, lsl #16
    sub     r7, r7, #(4 << 16)
    dimetric_cell_straight 0, -64
    mov     r5, r0
    dimetric_cell_straight 1, 1
    orr     r5, r5, r0, lsl #16
    dimetric_cell_straight 2, 64
    mov     r6, r0
    dimetric_cell_straight 3, -1
    orr     r6, r6, r0, lsl #16
    sub     r7, r7, #(2 << 16)
    dimetric_cell_diagonal r5, 4, r5, 16, -63
    dimetric_cell_diagonal r5, 24, r6, 4, 65
    dimetric_cell_diagonal r6, 12, r6, 24, 63
    dimetric_cell_diagonal r6, 16, r5, 12, -65
    b       .Lcells_next

.Lcells_empty:
    ldmia   r11, {r0-r3}
    orr     r0, r0, r1
    orr     r0, r0, r2
    orrs    r0, r0, r3
    addne   r4, r4, #1
    strne   r4, [r11, #CELLS_TOTAL]
    bne     .Lcells_bucket
    mvn     r0, #2
    b       .Lcells_stop
.Lcells_give_up:
    mvn     r0, #3
    ldr     sp, [r11, #CELLS_STACK]
.Lcells_stop:
    str     r0, [r11, #CELLS_STOP]
    pop     {r4-r11, lr}
    bx      lr

@ Offers node r1 the cost in r7, and returns its links in r0. Changes r2-r4 and r12.
.Lcells_offer:
    ldr     r0, [r10, r1, lsl #2]
    cmp     r7, r0, lsl #16
    mov     r0, r0, lsr #16
    bxls    lr
    add     r2, r10, r1, lsl #2
    mov     r12, r7, lsr #16
    strh    r12, [r2]
    ldr     r4, [r11, #CELLS_GOAL]
    and     r2, r1, #31
    and     r3, r4, #31
    subs    r2, r2, r3
    rsbmi   r2, r2, #0
    mov     r3, r1, lsr #6
    subs    r3, r3, r4, lsr #6
    rsbmi   r3, r3, #0
    cmp     r2, r3
    addhs   r2, r3, r2, lsl #1
    addlo   r2, r2, r3, lsl #1
    mvn     r12, r12
    add     r2, r12, r2, lsl #1
    and     r2, r2, #15
    ldrb    r3, [r11, r2]
    cmp     r3, #CELLS_BUCKET_ROOM
    beq     .Lcells_give_up
    ldr     r4, [r11, #CELLS_BUCKETS]
    add     r4, r4, r3, lsl #5
    add     r4, r4, r2, lsl #1
    strh    r1, [r4]
    add     r3, r3, #1
    strb    r3, [r11, r2]
    bx      lr

@ Works out the links of node r1, stores them, and returns them in r0. Changes r2-r4 and r12.
.Lcells_links:
    push    {r1, r5-r10, lr}
    ldr     r0, [r11, #CELLS_BUDGET]
    sub     r0, r0, #CELLS_LINK_CYCLES
    str     r0, [r11, #CELLS_BUDGET]
    add     r0, r11, #CELLS_WINDOW
    ldmia   r0, {r3-r9}                 @ left, right, top, bottom, corner, width and the terrain
    mov     r10, #CELLS_KNOWN
    and     r0, r1, #31
    mov     r12, r1, lsr #6
    cmp     r12, r5
    orrgt   r10, r10, #(1 << 16)
    cmpge   r4, r0
    orrgt   r10, r10, #(2 << 16)
    cmpge   r6, r12
    orrgt   r10, r10, #(4 << 16)
    cmpge   r0, r3
    orrgt   r10, r10, #(8 << 16)
    blt     .Lcells_give_up             @ The terrain has changed to a smaller one.
    and     r2, r1, #32
    mov     r2, r2, lsl #8              @ A head that is above any deck, or under it.
    add     r7, r7, r0
    mla     r7, r8, r12, r7
    mov     r1, r7
    add     r0, r9, r7, lsl #1
    ldrh    r0, [r0]
    sub     r8, r0, #1
    cmp     r8, #255
    movlo   r8, r0
    mvnhs   r8, #0
    dimetric_cell_floor
    bic     r10, r10, r0, lsl #16
    cmp     r6, #0
    movlt   r10, #CELLS_KNOWN
    mov     r2, r2, lsr #2
    cmp     r6, #DIMETRIC_SKY
    movne   r2, #CELLS_TO_DECK
    ldr     r9, [r11, #CELLS_HEIGHT]
    sub     r9, r6, r9
    add     r4, r3, r4
    add     r6, r4, r5
    add     r5, r3, r5
    push    {r2-r6}
    push    {r7-r9}
    tst     r10, #(1 << 16)
    beq     5f
    ldr     r1, [r11, #CELLS_WIDTH]
    sub     r1, r7, r1
    dimetric_cell_link 0, DIMETRIC_NORTH_WEST, DIMETRIC_NORTH_EAST
5:  tst     r10, #(2 << 16)
    beq     5f
    ldr     r1, [sp]
    add     r1, r1, #1
    dimetric_cell_link 1, DIMETRIC_NORTH_EAST, DIMETRIC_SOUTH_EAST
5:  tst     r10, #(4 << 16)
    beq     5f
    ldr     r1, [sp]
    ldr     r0, [r11, #CELLS_WIDTH]
    add     r1, r1, r0
    dimetric_cell_link 2, DIMETRIC_SOUTH_WEST, DIMETRIC_SOUTH_EAST
5:  tst     r10, #(8 << 16)
    beq     5f
    ldr     r1, [sp]
    sub     r1, r1, #1
    dimetric_cell_link 3, DIMETRIC_NORTH_WEST, DIMETRIC_SOUTH_WEST
5:  add     sp, sp, #32
    mov     r0, r10, lsl #16
    mov     r0, r0, lsr #16
    pop     {r1, r5-r10, lr}
    add     r2, r10, r1, lsl #2
    strh    r0, [r2, #2]
    bx      lr

@ Returns in r0 the link to cell r1, whose bits are r0. r7 is the bit of that cell's side of the edge,
@ and r8 and r9 are the heights of the edge's ends on this side.
.Lcells_edge:
    ldr     r12, [r11, #CELLS_HEIGHT]
    cmp     r8, r9
    addgt   r2, r8, r12
    addle   r2, r9, r12
    dimetric_cell_floor
    ldr     r1, [r11, #CELLS_BARRED]
    orr     r1, r1, r7
    tst     r0, r1
    mov     r0, #0
    bxne    lr
    ldr     r1, [sp, #DIMETRIC_PLANE]
    cmp     r6, #DIMETRIC_SKY
    tstne   r1, #1                      @ From a deck to the ground under one,
    bxne    lr
    tst     r1, r2                      @ or the other way.
    bxne    lr
    sub     r6, r6, r12
    bic     r1, r4, r4, asr #31
    bic     r12, r5, r5, asr #31
    add     r1, r1, r12
    add     r1, r1, r3
    cmp     r1, r6                      @ Its highest corner has headroom.
    bxgt    lr
    ldr     r1, [sp, #DIMETRIC_HEADROOM]
    cmp     r1, r6
    movlt   r6, r1
    tst     r7, #4
    addne   r3, r3, r5
    tst     r7, #2
    addne   r3, r3, r4
    tst     r7, #5
    addne   r4, r3, r4
    addeq   r4, r3, r5                  @ r3, r4: the edge's ends on that side
    cmp     r3, r6
    cmple   r4, r6
    cmple   r8, r6
    cmple   r9, r6
    bxgt    lr
    sub     r3, r3, r8
    sub     r4, r4, r9
    cmp     r3, r4
    rsbge   r1, r4, #0
    rsblt   r1, r3, #0                  @ the fall
    movlt   r3, r4                      @ the rise
    ldr     r5, [r11, #CELLS_CLIMB]
    ldr     r6, [r11, #CELLS_DROP]
    cmp     r3, r5
    cmple   r1, r6
    bxgt    lr
    orr     r0, r2, #CELLS_OPEN
    cmp     r1, r5
    cmple   r3, r6
    orrle   r0, r0, #CELLS_BOTH_WAYS
    bx      lr
    @ This fails if the routine outgrows the room that is kept for it.
    .org    dimetric_expand_cells + CELLS_BYTES
    .thumb
    .text
