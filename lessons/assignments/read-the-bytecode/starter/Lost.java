class Lost {
    //  0 bipush {{p}}
    //  2 iload_0
    //  3 iload_1
    //  4 imul
    //  5 isub        beneath minus top
    //  6 istore_2
    //  7 iload_2
    //  8 bipush {{q}}
    // 10 isub
    // 11 iload_0
    // 12 imul
    // 13 iload_2
    // 14 iadd
    // 15 ireturn
    static int first(int a, int b) {
        return 0;
    }

    //  0 bipush {{k}}
    //  2 istore_1
    //  3 iload_0
    //  4 ifle 30
    //  7 iload_0
    //  8 bipush {{m}}
    // 10 irem        beneath % top
    // 11 ifne 21     jumps if not zero
    // 14 iload_1
    // 15 iload_0
    // 16 iadd
    // 17 istore_1
    // 18 goto 24
    // 21 iinc 1, -1
    // 24 iinc 0, -2
    // 27 goto 3
    // 30 iload_1
    // 31 ireturn
    static int second(int n) {
        return 0;
    }
}
