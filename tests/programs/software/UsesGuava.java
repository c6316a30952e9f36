import com.google.common.base.*;
import com.google.common.cache.*;
import com.google.common.collect.*;
import com.google.common.eventbus.*;
import com.google.common.hash.*;
import com.google.common.primitives.UnsignedBytes;
import com.google.common.reflect.ClassPath;
import com.google.common.util.concurrent.*;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.Executors;

public class UsesGuava {
    @Subscribe
    public void hear(String word) {
        System.out.println("heard " + word);
    }

    public static void main(String[] args) throws Exception {
        List<String> words = Splitter.on(' ').splitToList("the rise and the fall");
        System.out.println(ImmutableMultiset.copyOf(words) + " " + Multimaps.index(words, String::length));

        LoadingCache<String, Integer> lengths = CacheBuilder.newBuilder().maximumSize(3).recordStats().build(CacheLoader.from(String::length));
        words.forEach(lengths::getUnchecked);
        System.out.println(lengths.stats().hitCount() + " " + lengths.stats().evictionCount());

        // These three choose between Unsafe and a fallback.
        System.out.println(Hashing.farmHashFingerprint64().hashString(words.toString(), StandardCharsets.UTF_8));
        System.out.println(UnsignedBytes.lexicographicalComparator() + " " + UnsignedBytes.lexicographicalComparator().compare(new byte[9], "123456789".getBytes()));
        ListeningExecutorService pool = MoreExecutors.listeningDecorator(Executors.newFixedThreadPool(2));
        System.out.println(Futures.allAsList(words.stream().map(word -> pool.submit(word::length)).toList()).get());
        pool.shutdown();

        EventBus bus = new EventBus();
        bus.register(new UsesGuava());
        bus.post("hello");
        System.out.println(ClassPath.from(UsesGuava.class.getClassLoader()).getTopLevelClasses("com.google.common.html").size());
    }
}
