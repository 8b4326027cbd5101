; This work-around saves time, which no test may measure and a release build of LLVM does not count.
; So the test fails with any other version of LLVM. Then compare the last figures of
;
;     WEFT_PASSES=time weft explain tests/workarounds/long_kernel.cl
;     WEFT_PASSES=time,no-cut_long_blocks weft explain tests/workarounds/long_kernel.cl
;
; With LLVM 22 the second is over ten times the first. If it no longer is, remove the pass; if it
; is, put the new version here.
; RUN: llc --version

; CHECK: LLVM version 22.
