import org.vmmagic.pragma.NoInline;

/** Takes a benchmark's results, so that the compiler cannot drop the work. That too must stay a call. */
interface Sink {
    @NoInline
    void consume(int result);
}
