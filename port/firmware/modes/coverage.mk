firmware.coverage.flags := -fprofile-instr-generate -fcoverage-mapping
