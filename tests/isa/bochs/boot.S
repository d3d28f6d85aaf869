/* From the BIOS to C in 64-bit mode, and the ways into and out of the program. Everything runs at
 * the highest privilege, with interrupts off. */
#include "machine.h"

    .section .boot, "ax"
    .code16
    .globl boot
boot:
    xor %ax, %ax
    mov %ax, %ds
    mov %ax, %es
    mov %ax, %ss
    mov $SYSTEM_AT, %sp
    mov $rest_of_system, %si
    mov $0x42, %ah                  /* read from the disk that the BIOS names in dl */
    int $0x13
    cli

    /* Three tables, at 0x1000 to 0x3fff, map the first 4 MB as two large pages. */
    cld
    xor %ax, %ax
    mov $0x1000, %di
    mov $0x3000, %cx
    rep stosb
    movl $0x2003, 0x1000
    movl $0x3003, 0x2000
    movl $0x000083, 0x3000
    movl $0x200083, 0x3008
    mov $0x1000, %eax
    mov %eax, %cr3

    mov $(1 << 5 | 1 << 9 | 1 << 10 | 1 << 18), %eax /* PAE, SSE and its exceptions, XSAVE */
    mov %eax, %cr4
    mov $0xc0000080, %ecx           /* EFER */
    rdmsr
    or $(1 << 0 | 1 << 8), %eax     /* syscall, long mode */
    wrmsr
    lgdt segments_pointer
    mov $(1 << 31 | 1 << 16 | 1 << 1 | 1 << 0), %eax /* paging, write protection, FPU, protection */
    mov %eax, %cr0
    ljmp $8, $in_long_mode

    .code64
in_long_mode:
    mov $SYSTEM_STACK, %esp
    xor %ecx, %ecx
    xor %edx, %edx
    mov $0xe7, %eax                 /* the registers of x87, SSE, AVX and AVX-512 */
    xsetbv
    fninit
    call start_system

rest_of_system:
    .word 16, 48                    /* this packet's size; sectors */
    .long SYSTEM_AT + 512
    .quad 1                         /* the first sector */
segments:
    .quad 0, 0x00209a0000000000, 0x0000920000000000 /* none, 64-bit code, data */
segments_pointer:
    .word 23
    .long segments
    .org 510
    .word 0xaa55

    .text
    .globl enter_program, on_syscall, on_exception
enter_program:
    mov %rsi, %rsp
    xor %edx, %edx
    jmp *%rdi

/* A system call must keep every register but rax, rcx and r11, and the 128 bytes below the stack. */
on_syscall:
    lea -128(%rsp), %rsp
    .irp name, rcx, r11, rdi, rsi, rdx, r8, r9, r10
    push %\name
    .endr
    mov %rax, %rcx
    call serve
    .irp name, r10, r9, r8, rdx, rsi, rdi, r11, rcx
    pop %\name
    .endr
    lea 128(%rsp), %rsp
    jmp *%rcx

on_exception:
    mov $SYSTEM_STACK, %esp
    call crash

    .section .note.GNU-stack, "", @progbits
