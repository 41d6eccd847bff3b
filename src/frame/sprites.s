@ The two passes that touch every sprite in every frame, in ARM code in IWRAM.
@ place.rs and objects.rs have the readable twins, and asm.rs the layouts.

    .syntax unified

    .section .iwram.dimetric.place, "ax", %progbits
    .arm
    .balign 4
    .global dimetric_place
    .type dimetric_place, %function

@ r0: sprites; r1: the next key; r2: the greatest key so far; r4: the sprite;
@ r10, r11: the camera; r12: the rotation to use; lr: (the view's top - 1) << 16, plus keys left.
@ A sprite is loaded into r5-r9: x, y, z, its size and corner, and its number, flags and depth.
@ The stack has the first key's address, the projection, the end of the list of changed sprites, and that list.
dimetric_place:
    push    {r4-r11, lr}
    ldr     r7, [r0, #PLACE_CHANGED]
    ldmia   r0, {r0-r2, r4, r5, r10, r11, lr}
    add     r6, r7, #CHANGED_LIST
    push    {r1, r4-r7}
    sub     lr, lr, #1
    add     lr, r2, lr, lsl #16
    mov     r2, #0
    adr     r12, .Lbetween
    cmp     r4, r5
    cmnne   r4, r5
    bne     .Lload
    cmp     r4, #0
    adrgt   r12, .Ldock0
    adrlt   r12, .Ldock2
    cmp     r4, r5
    adrgt   r12, .Ldock1
    adrlt   r12, .Ldock3
    b       .Lload

@ Each rotation takes x in r5 and y in r6, and leaves sx in r5 and twice the depth in r3.
.Lbetween:
    ldmib   sp, {r7, r8}
    smull   r9, r3, r5, r8
    smlal   r9, r3, r6, r7
    mov     r9, r9, lsr #14
    orr     r3, r9, r3, lsl #18
    rsb     r8, r8, #0
    smull   r9, r7, r5, r7
    smlal   r9, r7, r6, r8
    mov     r5, r9, lsr #14
    orr     r5, r5, r7, lsl #18
    add     r7, r4, #8
    ldmia   r7, {r7-r9}
    b       .Lrotated
.Ldock1:
    sub     r3, r6, r5
    add     r5, r5, r6
    b       .Lrotated
.Ldock3:
    rsb     r6, r6, #0
    add     r3, r5, r6
    sub     r5, r6, r5
    b       .Lrotated
.Ldock2:
    rsb     r5, r5, #0
    rsb     r6, r6, #0
.Ldock0:
    add     r3, r5, r6
    sub     r5, r5, r6
.Lrotated:
    add     r5, r5, #128
    mov     r5, r5, asr #8
    add     r5, r5, r8, asr #24         @ the picture's left
    rsb     r6, r7, r3, asr #1
    add     r6, r6, #128
    mov     r6, r6, asr #8
    mov     r8, r8, ror #24
    add     r6, r6, r8, asr #24         @ its top
    mov     r3, r3, asr #8
    add     r7, r7, #128
    mov     r7, r7, asr #8              @ the foot's height
    sub     r8, r5, r10
    cmp     r8, #240
    sublo   r8, r6, r11
    cmplo   r8, #160
    cmplo   r7, #1024
    bhs     .Lunusual
.Lin_sight:
    add     r5, r6, r5, lsl #16
    bic     r6, r9, #0xFF00
    add     r3, r6, r3, lsl #18
    sub     r3, r3, r11, lsl #19
    orr     r3, r3, r7, lsl #8          @ the key
    cmp     lr, r7, lsl #16
    bge     .Llow
    tst     r9, #(DIMETRIC_STALE | DIMETRIC_MASKED | DIMETRIC_INVISIBLE)
    bne     .Llow
.Lplaced:
    str     r5, [r4, #SPRITE_PLACED]
.Linsert:
    cmp     r3, r2
    blo     .Lshift
    mov     r2, r3
    str     r3, [r1], #4
.Linserted:
    sub     lr, lr, #1
    tst     lr, #0xFF
.Lnext_sprite:
    ldrbne  r4, [r1]
    addne   r4, r0, r4, lsl #5
    ldmiane r4, {r5-r9}
    movne   pc, r12
    pop     {r0-r4}
    sub     r3, r3, r4
    sub     r3, r3, #CHANGED_LIST
    mov     r3, r3, lsr #1
    str     r3, [r4]
    pop     {r4-r11, lr}
    bx      lr
.Lload:
    cmp     r12, #0
    b       .Lnext_sprite

.Lshift:
    ldr     r8, [sp]
    mov     r7, r1
    mov     r6, r2
.Lshift_more:
    str     r6, [r7], #-4
    cmp     r7, r8
    ldrhi   r6, [r7, #-4]
    cmphi   r6, r3
    bhi     .Lshift_more
    str     r3, [r7]
    add     r1, r1, #4
    b       .Linserted

@ It may have changed: it is flagged, or low enough for a mask to matter.
.Llow:
    tst     r9, #DIMETRIC_INVISIBLE
    bne     .Lculled
    tst     r9, #DIMETRIC_STALE
    beq     .Lhas_it_moved
.Lchanged:
    ldr     r6, [sp, #12]
    strb    r9, [r6], #2
    str     r6, [sp, #12]
    b       .Lplaced
.Lhas_it_moved:
    ldr     r6, [r1]
    eor     r6, r6, r3
    mov     r6, r6, lsl #14
    movs    r6, r6, lsr #22
    ldreq   r6, [r4, #SPRITE_PLACED]
    cmpeq   r6, r5
    beq     .Linsert
    b       .Lchanged

@ Its corner is off screen, or its foot is beyond the heights that a key holds.
.Lunusual:
    ldrb    r8, [r4, #SPRITE_SIZE]
    sub     r8, r8, #1
    sub     r5, r5, r10
    cmn     r5, r8
    rsbsge  r8, r5, #239
    add     r5, r5, r10
    blt     .Lculled
    ldrb    r8, [r4, #(SPRITE_SIZE + 1)]
    sub     r8, r8, #1
    sub     r6, r6, r11
    cmn     r6, r8
    rsbsge  r8, r6, #159
    add     r6, r6, r11
    blt     .Lculled
    cmp     r7, #1024
    blo     .Lin_sight
    sub     r3, r3, r7, lsl #1
    mvn     r7, r7, asr #31
    mov     r7, r7, lsr #22
    add     r3, r3, r7, lsl #1
    b       .Lin_sight
.Lculled:
    orr     r9, r9, #(DIMETRIC_STALE | DIMETRIC_ABSENT)
    bic     r9, r9, #(DIMETRIC_CUT | DIMETRIC_MASKED)
    str     r9, [r4, #SPRITE_NUMBER]
    mov     r3, #0
    strb    r3, [r4, #SPRITE_SHAPE]
    and     r3, r9, #0xFF
    b       .Linsert
    .size dimetric_place, . - dimetric_place

    .section .iwram.dimetric.emit, "ax", %progbits
    .arm
    .balign 4
    .global dimetric_emit
    .type dimetric_emit, %function

@ r0: sprites, from their size; r1: the first key; r2: past the next key; r3: the next entry;
@ r4: the camera; r5: the bands; r11: the bits of all sizes; r12: the position's bits.
@ A sprite is loaded into r6-r10: its size, its flags, its place, and its attributes.
.macro dimetric_emit_one
    ldrb    r6, [r2, #-4]!
    add     r6, r0, r6, lsl #5
    ldmia   r6, {r6-r10}
    tst     r7, #DIMETRIC_ABSENT
    bne     1f
    sub     r8, r8, r4
    and     r8, r8, r12
    orr     r9, r9, r8
    stmia   r3!, {r9, r10}
    and     r8, r8, #0xF8
    ldr     r7, [r5, r8, lsr #1]
    orr     r11, r11, r6
    and     r6, r6, #0xFF
    add     r7, r7, r6
    str     r7, [r5, r8, lsr #1]
1:
.endm

dimetric_emit:
    push    {r4-r11}
    ldmia   r0, {r0-r5}
    add     r0, r0, #SPRITE_SIZE
    mov     r11, #0
    ldr     r12, =0x01FF00FF
    eor     r6, r1, r2
    tst     r6, #4
    bne     .Lodd_sprite
.Ltwo_sprites:
    dimetric_emit_one
.Lodd_sprite:
    dimetric_emit_one
    cmp     r2, r1
    bne     .Ltwo_sprites
    mov     r0, r3
    str     r11, [r5, #128]
    pop     {r4-r11}
    bx      lr
    .pool
    .size dimetric_emit, . - dimetric_emit
    .thumb
    .text
