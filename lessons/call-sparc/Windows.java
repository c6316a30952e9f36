public class Windows {
    static int descend(int depth) {
        if (depth == 9) {
            return 0;
        }
        int below = descend(depth + 1);
        return below + depth;
    }

    public static void main(String[] args) {
        System.out.println(descend(0));
    }
}
