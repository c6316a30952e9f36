/** A recursive flood fill, whose stack stays deep while it goes a little way up and down. */
public final class FloodFill {
    private static final int SIDE = 80;
    private static final int[][] colours = new int[SIDE][SIDE];

    static int fill(int x, int y, int from, int to) {
        if (x < 0 || y < 0 || x >= SIDE || y >= SIDE || colours[x][y] != from) {
            return 0;
        }
        colours[x][y] = to;
        return 1 + fill(x + 1, y, from, to) + fill(x - 1, y, from, to) + fill(x, y + 1, from, to)
                + fill(x, y - 1, from, to);
    }

    public static void main(String[] args) {
        long painted = 0;
        for (int colour = 0; colour < 6000; colour++) {
            painted += fill(colour % SIDE, 0, colour, colour + 1);
        }
        System.out.println(painted);
    }
}
