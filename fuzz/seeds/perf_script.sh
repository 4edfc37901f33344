printf '%s\n' '# a comment' \
    'PERF_RECORD_MMAP2 7/7: [0x5000(0x1000) @ 0x1000 08:01 12 0]: r-xp /bin/program' \
    'PERF_RECORD_MMAP2 7/7: [0x7000(0x1000) @ 0 <0123abcd>]: r-xp /lib/other' \
    'PERF_RECORD_MMAP -1/0: [0xffffffff81000000(0x1000) @ 0xffffffff81000000]: x [kernel]' >mappings
printf '3\n\t57f7\n\t5555555557f7\n 0x57e6/0x5555555557f7/P/-/-/0  0x57ba/0x57e0/M/-/-/12 \n\n' >hybrid
printf '  57f7 0x57e6/0x57f7/P/-/-/0\n 0x57e6(/bin/program)/0x57f7([unknown])/P/-/-/0\n' >branches
printf '\t7f7 f (inlined)\n\t7f7 main (/bin/program)\n\t2724a (/lib/other)\n\n  57f7\n0x57e0\r\n' >addresses
