// Six allocation sites, on lines 2 to 7 of their function. hotness.c makes a profile for them.
extern "C" void allocate(char **blocks)
{
    blocks[0] = new char[16];
    blocks[1] = new char[32];
    blocks[2] = new char[48];
    blocks[3] = new char[64];
    blocks[4] = new char[80];
    blocks[5] = new char[96];
}
