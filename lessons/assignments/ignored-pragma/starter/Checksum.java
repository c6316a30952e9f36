class Checksum implements Sink {
    int value;

    @Override
    public void consume(int result) {
        value = value * 3 + result;
    }
}
