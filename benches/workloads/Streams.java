import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Stream pipelines and the lambdas in them. */
public final class Streams implements Harness.Workload {
    record Order(int customer, int amount) {}

    public long round() {
        List<Order> orders = IntStream.range(0, 20_000).mapToObj(i -> new Order(i * 31 % 211, i * 17 % 1000)).toList();
        Map<Integer, Integer> spent = orders.stream()
                .filter(order -> order.amount() > 100)
                .collect(Collectors.groupingBy(Order::customer, Collectors.summingInt(Order::amount)));
        long largest = orders.stream()
                .filter(order -> order.customer() % 8 == 0)
                .sorted(Comparator.comparingInt(Order::amount).reversed())
                .limit(100)
                .mapToLong(Order::amount)
                .sum();
        long squares = IntStream.range(0, 50_000).filter(i -> i % 3 == 0).mapToLong(i -> (long) i * i).sum();
        return spent.get(7) + largest + squares;
    }
}
