import java.io.FileInputStream;
import java.io.InputStream;
import shop.Till;

public class Main {
    public static void main(String[] args) throws Exception {
        int[] basket = {3, 5, 8};
        Thread clerk = new Thread(Till::rest, "clerk");
        clerk.setDaemon(true);
        clerk.start();
        Thread.sleep(1);
        long total = 0;
        for (int i = 0; i < 50_000; i++) {
            total += Till.price(basket[i % 3]);
        }
        System.gc();
        String day = read(System.in);
        String sign = read(new FileInputStream("sign.txt"));
        System.out.print(args[0] + " " + day + " ");
        System.out.print(total + " " + sign);
    }

    static String read(InputStream in) throws Exception {
        return new String(in.readAllBytes()).trim();
    }
}
