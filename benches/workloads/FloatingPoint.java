/** Doubles in fields, locals and arrays: gravity, the Mandelbrot set and a matrix product. */
public final class FloatingPoint implements Harness.Workload {
    static final class Body {
        double x, y, vx, vy, mass;
    }

    static double orbit(int steps) {
        Body[] bodies = new Body[6];
        for (int i = 0; i < bodies.length; i++) {
            Body body = bodies[i] = new Body();
            body.x = i;
            body.vy = i == 0 ? 0 : Math.sqrt(10.0 / i);
            body.mass = i == 0 ? 10 : 0.001;
        }
        for (int step = 0; step < steps; step++) {
            for (Body body : bodies) {
                for (Body other : bodies) {
                    if (other != body) {
                        double dx = other.x - body.x;
                        double dy = other.y - body.y;
                        double squared = dx * dx + dy * dy;
                        double pull = 0.001 * other.mass / (squared * Math.sqrt(squared));
                        body.vx += dx * pull;
                        body.vy += dy * pull;
                    }
                }
            }
            for (Body body : bodies) {
                body.x += 0.001 * body.vx;
                body.y += 0.001 * body.vy;
            }
        }
        return bodies[3].x;
    }

    static int mandelbrot(int size) {
        int total = 0;
        for (int row = 0; row < size; row++) {
            for (int column = 0; column < size; column++) {
                double re = 3.0 * column / size - 2;
                double im = 2.0 * row / size - 1;
                double x = 0;
                double y = 0;
                for (int i = 0; i < 100 && x * x + y * y < 4; i++, total++) {
                    double next = x * x - y * y + re;
                    y = 2 * x * y + im;
                    x = next;
                }
            }
        }
        return total;
    }

    static double square(int size) {
        double[][] matrix = new double[size][size];
        for (int i = 0; i < size * size; i++) {
            matrix[i / size][i % size] = 1.0 / (1 + i % 17);
        }
        double total = 0;
        for (int i = 0; i < size; i++) {
            for (int j = 0; j < size; j++) {
                double sum = 0;
                for (int k = 0; k < size; k++) {
                    sum += matrix[i][k] * matrix[k][j];
                }
                total += sum;
            }
        }
        return total;
    }

    public long round() {
        return Double.doubleToLongBits(orbit(8_000) + square(80)) + mandelbrot(150);
    }
}
