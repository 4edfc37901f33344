# The offset of the buckets, one chain of one item, and one bucket.
word() { printf "\\$1\\0\\0\\0\\0\\0\\0\\0"; }
{
    word 50
    printf '\1\0' && word 7 && word 1 && word 5 && printf kvalue
    word 1 && word 1 && word 10
} >one
