/* Nothing unwinds, and the tables would be a tenth of a small program. */
SECTIONS { /DISCARD/ : { *(.eh_frame) } } INSERT AFTER .text;
