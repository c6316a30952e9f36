class Lost {
    static int first(int a, int b) { return {{first}}; }

    static int second(int n) { return {{second}}; }
}
