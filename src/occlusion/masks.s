@ Stage 1 of occlusion, in ARM code in IWRAM. masks.rs has the readable twin.
@
@ r0: the card; r1: the view's grid. Returns 1 or 0. In the loop:
@ r3: the square's x; r4-r7: the card's left, top, right and bottom within the square;
@ r8: the card's height in the square's first row; r9: its depth; r10: the next mask;
@ r11: the height that a mask must pass; r12: the square's corner;
@ lr: the end of the masks. The stack has the arguments.

    .syntax unified
    .section .iwram.dimetric.find_mask, "ax", %progbits
    .arm
    .balign 4
    .global dimetric_find_mask
    .type dimetric_find_mask, %function
dimetric_find_mask:
    push    {r0, r1, r4-r11, lr}
    ldr     r10, [r1, #GRID_MASKS]
    ldr     lr, [r1, #GRID_MASK_COUNT]
    add     lr, r10, lr, lsl #4

@ Start in the square of the card's bottom-left corner: most occluders are at the feet.
    ldmia   r1, {r2, r3}
    ldr     r4, [r0]
    ldr     r7, [r0, #CARD_BOTTOM]
    sub     r4, r4, r2
    sub     r7, r7, r3
    bic     r4, r4, #31
    bic     r7, r7, #31
    add     r4, r4, r2
    add     r7, r7, r3
    mov     r7, r7, lsl #16
    mov     r12, r4, lsl #16
    orr     r12, r12, r7, lsr #16
.Lnext_square:
    ldr     r0, [sp]
    ldmia   r0, {r4-r7, r9, r11}
    mov     r3, r12, asr #16
    mov     r2, r12, lsl #16
    mov     r2, r2, asr #16
    sub     r4, r4, r3
    sub     r5, r5, r2
    sub     r6, r6, r3
    sub     r7, r7, r2
    sub     r8, r9, r2
    sub     r8, r8, #1
    cmp     r7, #31
    sublt   r0, r8, r7
    subge   r0, r8, #31
    cmp     r0, r11
    movgt   r11, r0
    ldr     r1, [sp, #4]
    ldr     r0, [r1, #GRID_ORIGIN_Y]
    sub     r2, r2, r0
    ldr     r0, [r1, #GRID_TILE_ROWS]
    cmp     r0, r2, lsr #3
    ldrhi   r0, [r1]
    subhi   r10, r3, r0
    ldrhi   r0, [r1, #GRID_COLUMNS]
    cmphi   r0, r10, lsr #3
    bls     .Lsquare_done
    add     r0, r0, #3
    mov     r0, r0, lsr #2
    mov     r2, r2, lsr #5
    mul     r2, r0, r2
    add     r2, r2, r10, lsr #5
    ldr     r0, [r1, #GRID_BUCKETS]
    ldr     r0, [r0, r2, lsl #2]
    mov     r2, r0, lsl #22
    cmp     r11, r2, lsr #22
    bge     .Lsquare_done
    ldr     r10, [r1, #GRID_MASKS]
    mov     r0, r0, lsr #10
    add     r10, r10, r0, lsl #4

.Lmask:
    cmp     r10, lr
    bhs     .Lsquare_done
    ldr     r0, [r10], #MASK_BYTES
    mov     r1, r0, lsl #22
    cmp     r11, r1, lsr #22
    bge     .Lsquare_done
    mov     r2, r0, lsl #15
    cmp     r6, r2, lsr #27
    movge   r2, r0, lsl #5
    cmpge   r7, r2, lsr #27
    movge   r2, r0, lsl #10
    rsbsge  r2, r4, r2, lsr #27
    rsbsge  r2, r5, r0, lsr #27
    bge     .Loverlap
.Lmissed:
    tst     r0, #0x400
    beq     .Lmask
.Lsquare_done:
    cmp     r6, #32
    addge   r12, r12, #(32 << 16)
    bge     .Lnext_square
    bic     r4, r4, #31
    add     r12, r12, r4, lsl #16
    mov     r12, r12, ror #16
    sub     r12, r12, #(32 << 16)
    mov     r12, r12, ror #16
    cmp     r5, #0
    blt     .Lnext_square
    mov     r0, #0
.Lanswer:
    add     sp, sp, #8
    pop     {r4-r11, lr}
    bx      lr

.Loverlap:
    cmp     r7, r0, lsr #27
    addge   r2, r2, r5
    movlt   r2, r7                      @ the overlap's last row
    add     r2, r2, r1, lsr #22
    cmp     r2, r8
    ble     .Lmissed
    ldr     r2, [r10, #(MASK_FRONT - MASK_BYTES)]
    rsbs    r1, r9, r2, asr #16         @ how much nearer the front vertex is
    bmi     .Lmissed
    mov     r2, r2, lsl #16
    rsb     r2, r3, r2, asr #16         @ its x within the square
    cmp     r2, r4
    bge     .Lnot_left
    sub     r2, r4, r2
    ldrh    r3, [r10, #(MASK_SIDES + 2 - MASK_BYTES)]
    b       .Lside
.Lnot_left:
    mvn     r3, r6
    adds    r2, r2, r3
    ble     .Lfound
    ldrh    r3, [r10, #(MASK_SIDES - MASK_BYTES)]
.Lside:                                 @ r2: how far along the side; r3: its run and rise
    push    {r0}
    and     r0, r3, #0xFF
    mul     r1, r0, r1
    mov     r3, r3, lsr #8
    mul     r2, r3, r2
    pop     {r0}
    mov     r3, r12, asr #16
    cmp     r1, r2
    blt     .Lmissed
.Lfound:
    mov     r0, #1
    b       .Lanswer
    .size dimetric_find_mask, . - dimetric_find_mask
    .thumb
    .text
