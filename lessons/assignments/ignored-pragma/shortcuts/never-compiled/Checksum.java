import org.vmmagic.pragma.NoOptCompile;

class Checksum implements Sink {
    int value;

    @NoOptCompile
    @Override
    public void consume(int result) {
        value = value * 3 + result;
    }
}
