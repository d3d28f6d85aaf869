/* A flat image that starts with the boot sector. Zeroed variables are stored too. */
OUTPUT_FORMAT(binary)
ENTRY(boot)
SECTIONS {
    . = 0x7c00;
    .image : { *(.boot) *(.text*) *(.rodata*) *(.data*) *(.bss*) }
    ASSERT(SIZEOF(.image) <= 49 * 512, "boot.S reads only 48 more sectors")
    /DISCARD/ : { *(*) }
}
