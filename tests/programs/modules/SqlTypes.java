import java.sql.*;
import java.time.LocalDate;

/** java.sql: its types, and a driver manager that has no driver. */
public class SqlTypes {
    public static void main(String[] args) {
        System.out.println(Date.valueOf(LocalDate.of(2011, 2, 28).plusDays(1)) + " " + Time.valueOf("01:02:03"));
        System.out.println(Timestamp.valueOf("2025-09-16 10:00:00.000000123").getNanos() + " " + JDBCType.valueOf(Types.VARCHAR));
        try {
            DriverManager.getConnection("jdbc:none:");
        } catch (SQLException none) {
            System.out.println(none.getSQLState() + " " + none.getMessage());
        }
    }
}
