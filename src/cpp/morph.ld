/* Keeps the runtime's variables together, so that each library in a process can have its own set. */
SECTIONS {
  .morph.data : {
    HIDDEN(morph_data_start = .);
    *libmorph_runtime.a:*(.data .data.[!r]* .data.r[!e]* .data.re[!l]*)
    HIDDEN(morph_data_end = .);
  }
} INSERT AFTER .data;
SECTIONS {
  .morph.bss (NOLOAD) : {
    HIDDEN(morph_bss_start = .);
    *libmorph_runtime.a:*(.bss .bss.*)
    HIDDEN(morph_bss_end = .);
  }
} INSERT BEFORE .bss;
