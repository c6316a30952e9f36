interface Item {
    int postage();
}

class Letter implements Item {
    final int size;
    Letter(int size) { this.size = size; }
    public int postage() { return size + 85; }
}

class Packet implements Item {
    final int size;
    Packet(int size) { this.size = size; }
    public int postage() { return size + 320; }
}

class Tube implements Item {
    final int size;
    Tube(int size) { this.size = size; }
    public int postage() { return size + 410; }
}

class Crate implements Item {
    final int size;
    Crate(int size) { this.size = size; }
    public int postage() { return size + 990; }
}

class Sack implements Item {
    final int size;
    Sack(int size) { this.size = size; }
    public int postage() { return size + 640; }
}
