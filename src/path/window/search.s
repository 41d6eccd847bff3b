@ The search's inner loop, in ARM code in IWRAM. expand.rs is its readable twin.
@ It works on a copy of the window's first nine words, on the stack.

    .syntax unified
    .section .iwram.dimetric.expand, "ax", %progbits
    .arm
    .balign 4
    .global dimetric_expand
    .type dimetric_expand, %function

@ Offers the distance in r1 to the node \by bytes on, if \exit leads there.
@ That node's own exits are added to r4, at bit \keep.
.macro dimetric_straight exit, by, keep
    ands    r3, r4, #\exit
    ldrhne  r3, [r0, #\by]
    cmp     r3, r1
    addhi   r2, r0, #\by
    blhi    .Lsearch_reach
    and     r3, r3, #15
    orr     r4, r4, r3, lsl #\keep
.endm

@ The same, unless the flags say "not equal".
.macro dimetric_diagonal by
    bne     1f
    ldrh    r3, [r0, #\by]
    cmp     r3, r1
    addhi   r2, r0, #\by
    blhi    .Lsearch_reach
1:
.endm

@ r7: the goal's x, doubled, or negative for a field; r8: its y << 7;
@ r9: the total being expanded; r10: the budget; r11: the nodes.
dimetric_expand:
    push    {r0-r2, r4-r11, lr}
    ldr     r10, [r1]
    add     r11, r0, #SEARCH_PORTALS
    add     r11, r11, #SEARCH_HEADER
    ldmia   r0, {r0-r8}
    push    {r0-r8}
    mov     r9, r2
    mov     r8, r5, lsl #1
    and     r7, r8, #126
    and     r8, r8, #0x1F80
    cmp     r5, #0x2000
    mvnhs   r7, #0

.Lsearch_next:
    cmp     r10, #0
    ble     .Lsearch_out_of_budget
    sub     r10, r10, #SEARCH_NODE_CYCLES
    and     r12, r9, #7
    ldrb    r6, [sp, r12]
    subs    r6, r6, #1
    bmi     .Lsearch_empty
    add     r2, r12, r6, lsl #3
    sub     r3, r11, #SEARCH_BUCKETS
    add     r3, r3, r2, lsl #1
    ldrh    r3, [r3]
    bic     r2, r3, #0xE000
    add     r0, r11, r2, lsl #1
    ldrh    r4, [r0]
    eor     r3, r4, r3, lsr #9
    tst     r3, #0x70
    strbne  r6, [sp, r12]
    bne     .Lsearch_next               @ It has been reached by a shorter way since.
    orr     r1, r4, #15
    and     r4, r4, #15
    ldr     r3, [sp, #SEARCH_GOAL]
    cmp     r2, r3
    beq     .Lsearch_at_goal
    ldr     r5, [sp, #SEARCH_BRIDGED]
    cmp     r5, #0
    bne     .Lsearch_check_tiles
    add     r3, r2, #65
    tst     r3, #14
    tstne   r3, #14 << 6
    beq     .Lsearch_check_tiles        @ It is on its tile's border.
    strb    r6, [sp, r12]

@ r0: the node; r1: its distance << 4 | 15, so that any node with more bits is further; r4: its exits.
.Lsearch_neighbours:
    add     r1, r1, #2 << 4
    dimetric_straight 1, -128, 4        @ North
    dimetric_straight 4, 128, 12        @ South
    dimetric_straight 8, -2, 8          @ West
    dimetric_straight 2, 2, 16          @ East
    add     r1, r1, #1 << 4
    mvn     r4, r4
    tst     r4, #8 << 4 | 1 << 8
    dimetric_diagonal -130
    tst     r4, #2 << 4
    tsteq   r4, #1 << 16
    dimetric_diagonal -126
    tst     r4, #8 << 12 | 4 << 8
    dimetric_diagonal 126
    tst     r4, #2 << 12 | 4 << 16
    dimetric_diagonal 130
    b       .Lsearch_next

@ Gives the node at r2, whose bits are r3, the distance in r1, and queues it. Changes r2, r5, r6, r12.
.Lsearch_reach:
    sub     r10, r10, #SEARCH_OFFER_CYCLES
    bic     r5, r1, #15
    and     r3, r3, #15
    orr     r5, r5, r3
    strh    r5, [r2]
    sub     r2, r2, r11
    and     r5, r2, #126
    subs    r5, r5, r7
    rsbmi   r5, r5, #0
    and     r6, r2, #0x1F80
    subs    r6, r6, r8
    rsbmi   r6, r6, #0
    cmp     r5, r6, lsr #6
    addhs   r5, r5, r5
    addlo   r6, r6, r6
    add     r5, r5, r6, lsr #6
    bic     r5, r5, r7, asr #31         @ Twice the estimate.
    mov     r12, r1, lsr #4
    add     r5, r12, r5, lsr #1
    and     r5, r5, #7
    ldrb    r6, [sp, r5]
    cmp     r6, #SEARCH_BUCKET_ROOM
    bhs     .Lsearch_overflow
    add     r2, r2, r12, lsl #14
    mov     r2, r2, lsr #1
    add     r12, r5, r6, lsl #3
    add     r6, r6, #1
    strb    r6, [sp, r5]
    sub     r5, r11, #SEARCH_BUCKETS
    add     r5, r5, r12, lsl #1
    strh    r2, [r5]
    bx      lr
.Lsearch_overflow:
    ldr     r2, [sp, #SEARCH_OVERFLOWED]
    mov     r6, #1
    orr     r2, r2, r6, lsl r5
    str     r2, [sp, #SEARCH_OVERFLOWED]
    bx      lr

@ r2: the node's index; r5: the bridged tiles; r6: its bucket's length without it.
.Lsearch_check_tiles:
    and     r12, r2, #0x1C00
    and     r3, r2, #0x30
    orr     r12, r3, r12, lsr #4
    mov     r12, r12, lsr #4
    mov     r3, #1
    mov     r3, r3, lsl r12             @ Its own tile.
    orr     r5, r5, r5, lsl #16
    ands    r5, r5, r3
    beq     1f
    sub     r12, r11, #SEARCH_PORTALS
    and     lr, r2, #0xFF0
    add     r12, r12, lr, lsr #3
    ldrh    r12, [r12]
    and     lr, r2, #15
    mov     r12, r12, lsr lr
    ands    r5, r12, #1
    movne   r5, r3, ror #16             @ A portal needs the same tile of the other plane.
1:  and     r12, r2, #15
    and     lr, r4, #8
    orr     lr, r12, lr, lsl #1
    cmp     lr, #16                     @ In the first column, with a way west.
    orreq   r3, r3, r3, lsr #1
    and     lr, r4, #2
    orr     lr, r12, lr, lsl #3
    cmp     lr, #31                     @ In the last, with a way east.
    orreq   r3, r3, r3, lsl #1
    and     r12, r2, #15 << 6
    orr     r12, r12, r4
    bic     lr, r12, #14
    cmp     lr, #1                      @ In the first row, with a way north.
    orreq   r3, r3, r3, lsr #4
    bic     lr, r12, #11
    cmp     lr, #15 << 6 | 4            @ In the last, with a way south.
    orreq   r3, r3, r3, lsl #4
    orr     r3, r3, r5
    ldr     r12, [sp, #SEARCH_SURVEYED]
    bics    r3, r3, r12
    bne     .Lsearch_stop
    and     r12, r9, #7
    strb    r6, [sp, r12]
    cmp     r5, #0
    beq     .Lsearch_neighbours
    eor     r2, r2, #0x1000
    add     r2, r11, r2, lsl #1
    ldrh    r3, [r2]
    cmp     r3, r1
    blhi    .Lsearch_reach
    b       .Lsearch_neighbours

.Lsearch_empty:
    ldmia   sp, {r0-r4}                 @ The lengths, the first total, the range and the overflows.
    ldr     r5, [sp, #SEARCH_RECOVERED]
    mov     r6, r4, lsr r12
    and     r6, r6, #1
    orrs    r5, r5, r6
    movne   r2, #1
    bne     .Lsearch_stop_because
    orr     r0, r0, r1
    orrs    r0, r0, r4
    cmpne   r3, r9
    addhi   r9, r9, #1
    bhi     .Lsearch_next
    mov     r2, #3
    b       .Lsearch_stop_because
.Lsearch_at_goal:
    mov     r2, #2
    b       .Lsearch_stop_because
.Lsearch_out_of_budget:
    mov     r2, #0
.Lsearch_stop_because:
    mov     r3, #0
@ r2: the reason; r3: the missing tiles.
.Lsearch_stop:
    pop     {r4-r8}
    add     sp, sp, #SEARCH_HEADER - 20
    mov     r6, r9
    pop     {r0, r1, r12}
    stmia   r0, {r4-r8}
    str     r10, [r1]
    str     r2, [r12]
    mov     r0, r3
    pop     {r4-r11, lr}
    bx      lr
    .size dimetric_expand, . - dimetric_expand
