import org.vmmagic.pragma.NoInline;

class Checksum implements Sink {
    int value;

    // A pragma is not inherited: it counts on the method whose body would be inlined.
    @NoInline
    @Override
    public void consume(int result) {
        value = value * 3 + result;
    }
}
