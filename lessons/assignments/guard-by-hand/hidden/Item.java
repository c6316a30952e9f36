// The same classes as the starter's, with other prices.
interface Item {
    int postage();
}

class Letter implements Item {
    final int size;
    Letter(int size) { this.size = size; }
    public int postage() { return size * 2; }
}

class Packet implements Item {
    final int size;
    Packet(int size) { this.size = size; }
    public int postage() { return size * 3 + 1; }
}

class Tube implements Item {
    final int size;
    Tube(int size) { this.size = size; }
    public int postage() { return size ^ 77; }
}

class Crate implements Item {
    final int size;
    Crate(int size) { this.size = size; }
    public int postage() { return 900 - size; }
}

class Sack implements Item {
    final int size;
    Sack(int size) { this.size = size; }
    public int postage() { return size * size; }
}
