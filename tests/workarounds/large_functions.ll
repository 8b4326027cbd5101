; The options of set_generator_options() must exist, and save time as long_blocks.ll says. With
; another version of LLVM, run scripts/growth.py with and without them.
; RUN: llc -cgpp-huge-func=0 -disable-post-ra=true -filetype=null && llc --version

; CHECK: LLVM version 22.
