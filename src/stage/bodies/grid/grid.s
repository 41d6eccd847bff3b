@ The two passes that touch every body in every tick, in ARM code in IWRAM. scans.rs has the readable
@ twins, and asm.rs the layouts. Each takes in r0 the first member, in r1 the sprites and in r2 the slot
@ to start from, and returns the slot at which it stops.

    .syntax unified
    .section .iwram.dimetric.next_due, "ax", %progbits
    .arm
    .balign 4
    .global dimetric_next_due
    .type dimetric_next_due, %function

@ r3: the first actor's count of ticks to coast; r11: the member; r12: the end of the slots.
dimetric_next_due:
    push    {r4-r11, lr}
    ldrb    r12, [r0, #BODIES_END]
    mov     r11, #MEMBER_BYTES
    mla     r11, r2, r11, r0
    mov     r0, r2
    b       .Ldue_test
.Ldue_next:
    add     r11, r11, #MEMBER_BYTES
    add     r0, r0, #1
.Ldue_test:
    cmp     r0, r12
    bhs     .Ldue_leave
    ldmia   r11, {r4-r8}                @ x, y and z; its number and radius; its flags
    tst     r7, #0xFF00
    beq     .Ldue_next
    and     r7, r7, #0xFF
    add     r2, r1, r7, lsl #5
    ldmia   r2, {r2, r9, r10}
    cmp     r4, r2
    cmpeq   r5, r9
    cmpeq   r6, r10
    bne     .Ldue_leave
    movs    r2, r8, lsl #16             @ new or busy
    beq     .Ldue_next
    mov     r5, #ACTOR_BYTES
    mul     r4, r5, r7
    ldrb    r4, [r3, r4]
    tst     r8, #0xFF
    bne     .Ldue_leave
    cmp     r4, #0
    bne     .Ldue_next                  @ it is coasting
.Ldue_leave:
    pop     {r4-r11, lr}
    bx      lr
    .size dimetric_next_due, . - dimetric_next_due

    .section .iwram.dimetric.accept_free_moves, "ax", %progbits
    .arm
    .balign 4
    .global dimetric_accept_free_moves
    .type dimetric_accept_free_moves, %function

@ r2: the slot; r3, r4: where its move ends; r5: how far the squares to look in reach; r6, r7: a
@ square's corner; r8: its row of lists; r9: the next in its list; r12: the bytes of a member.
@ The stack has the sprites and the member.
dimetric_accept_free_moves:
    push    {r4-r11, lr}
    mov     r12, #MEMBER_BYTES
    mla     r11, r12, r2, r0
    push    {r1, r11}
    mov     r3, #0
    strb    r3, [r0, #BODIES_NEAR_COUNT]
.Laccept_test:                          @ r1: the sprites; r11: the member
    ldrb    r3, [r0, #BODIES_END]
    cmp     r2, r3
    bhs     .Laccept_leave
    ldmia   r11, {r6-r9}                @ x, y and z; its number and radius
    and     r3, r9, #0xFF
    add     r3, r1, r3, lsl #5
    ldmia   r3, {r3, r4, lr}
    cmp     r3, r6
    cmpeq   r4, r7
    cmpeq   lr, r8
    andsne  r9, r9, #0xFF00
    beq     .Laccept_next
    str     r11, [sp, #4]
    ldrb    r5, [r0, #BODIES_WIDEST]
    add     r5, r9, r5, lsl #8
    add     r5, r5, #BODIES_TOUCH
    sub     r7, r4, r5
.Laccept_row:
    and     r8, r7, #0x1E000
    add     r8, r0, r8, lsr #9
    sub     r8, r8, #256
    sub     r6, r3, r5
.Laccept_square:
    and     r9, r6, #0x1E000
    ldrb    r9, [r8, r9, lsr #13]
    cmp     r9, #255
    beq     .Laccept_square_done
.Laccept_other:
    mla     r1, r12, r9, r0
    ldmia   r1, {r10, r11}
    sub     r10, r10, r3
    add     r10, r10, r5
    cmp     r10, r5, lsl #1
    sublo   r11, r11, r4
    addlo   r11, r11, r5
    cmplo   r11, r5, lsl #1
    bhs     .Laccept_other_done
    cmp     r9, r2
    bne     .Laccept_close
.Laccept_other_done:
    ldrb    r9, [r1, #MEMBER_NEXT]
    cmp     r9, #255
    bne     .Laccept_other
.Laccept_square_done:
    add     r9, r3, r5
    eor     r9, r9, r6
    add     r6, r6, #0x2000
    movs    r9, r9, lsr #13
    bne     .Laccept_square
    add     r9, r4, r5
    eor     r9, r9, r7
    add     r7, r7, #0x2000
    movs    r9, r9, lsr #13
    bne     .Laccept_row

    ldmia   sp, {r1, r11}
    ldmia   r11, {r6-r9}
    eor     r6, r6, r3
    eor     r7, r7, r4
    orr     r6, r6, r7
    ldrb    r5, [r0, #BODIES_NEAR_COUNT]
    orrs    r5, r5, r6, lsr #13         @ it meets someone, or changes its square
    bne     .Laccept_stop
.Laccept_store:
    stmia   r11, {r3, r4, lr}
.Laccept_next:
    add     r11, r11, r12
    add     r2, r2, #1
    b       .Laccept_test

.Laccept_stop:
    ldrb    r5, [r0, #BODIES_NEAR_COUNT]
    cmp     r5, #0
    bne     .Laccept_leave
    ldmia   r11, {r6, r7}               @ take it off its list
    and     r6, r6, #0x1E000
    and     r7, r7, #0x1E000
    add     r6, r0, r6, lsr #13
    add     r6, r6, r7, lsr #9
    sub     r6, r6, #256
.Laccept_unlist:                        @ r6: a link
    ldrb    r7, [r6]
    cmp     r7, r2
    mlane   r6, r12, r7, r0
    addne   r6, r6, #MEMBER_NEXT
    bne     .Laccept_unlist
    mov     r9, r9, lsr #24
    strb    r9, [r6]
    and     r6, r3, #0x1E000            @ and put it first on the new one
    and     r7, r4, #0x1E000
    add     r6, r0, r6, lsr #13
    add     r6, r6, r7, lsr #9
    ldrb    r7, [r6, #-256]
    strb    r2, [r6, #-256]
    strb    r7, [r11, #MEMBER_NEXT]
    b       .Laccept_store

.Laccept_close:                         @ r10, r11: how far apart they are, plus r5
    push    {r5, r6}
    sub     r10, r10, r5
    sub     r11, r11, r5
    mul     r6, r10, r10
    mla     r10, r11, r11, r6
    ldr     r11, [sp, #12]
    ldrb    r6, [r11, #MEMBER_TOUCHED]
    cmp     r6, r9
    ldrbne  r6, [r11, #(MEMBER_TOUCHED + 1)]
    cmpne   r6, r9
    ldrb    r5, [r11, #MEMBER_RADIUS]
    ldrb    r6, [r1, #MEMBER_RADIUS]
    add     r5, r5, r6
    addne   r5, r5, #(BODIES_TOUCH >> 8)
    mul     r6, r5, r5
    cmp     r10, r6, lsl #16
    ldrblo  r5, [r0, #BODIES_NEAR_COUNT]
    cmplo   r5, #BODIES_MOST_NEAR
    addlo   r5, r5, #1
    strblo  r5, [r0, #BODIES_NEAR_COUNT]
    addlo   r5, r5, r0
    strblo  r9, [r5, #(BODIES_NEAR - 1)]
    pop     {r5, r6}
    b       .Laccept_other_done

.Laccept_leave:
    mov     r0, r2
    add     sp, sp, #8
    pop     {r4-r11, lr}
    bx      lr
    .size dimetric_accept_free_moves, . - dimetric_accept_free_moves
    .thumb
    .text
