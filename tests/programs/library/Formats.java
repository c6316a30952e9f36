import java.math.*;
import java.text.*;
import java.time.*;
import java.time.chrono.*;
import java.time.format.*;
import java.time.temporal.*;
import java.util.*;
import java.util.regex.*;

/** Numbers, dates and text, as the library spells and reads them. */
public class Formats {
    static void show(Object... values) {
        System.out.println(Arrays.deepToString(values));
    }

    public static void main(String[] args) throws Exception {
        numbers();
        dates();
        text();
        locales();
    }

    static void numbers() throws ParseException {
        System.out.printf("%,d|%08.3f|%e|%a|%x|%o|%-6s|%b|%c|%(d|%g|%%|%S%n", 1234567, Math.PI, 1e-9, 0.1, -1L, 8, "ab", null, 0x1F600, -5, 1e10, "ß");
        show(new DecimalFormat("#,##0.00;(#)").format(-1234.565), new DecimalFormat("0.###E0").format(0.00012345));
        show(NumberFormat.getCurrencyInstance().format(12.5), NumberFormat.getPercentInstance().parse("45%"));
        show(NumberFormat.getCompactNumberInstance(Locale.US, NumberFormat.Style.LONG).format(2_500_000));
        show(Currency.getInstance("JPY").getDefaultFractionDigits(), Currency.getInstance("EUR").getDisplayName());
        show(MessageFormat.format("{0,choice,0#none|1#one|1<{0,number}} of {1}", 1200, "them"));
        show(ListFormat.getInstance().format(List.of("a", "b", "c")), HexFormat.ofDelimiter(":").formatHex(new byte[] {1, -2}));
        show(BigDecimal.TWO.sqrt(new MathContext(50)), new BigDecimal(0.1), new BigDecimal("1E+3").toPlainString());
        BigInteger big = BigInteger.valueOf(7).pow(3000);
        show(big.multiply(big.add(BigInteger.ONE)).toString().hashCode(), big.sqrt().bitLength(), big.gcd(BigInteger.valueOf(343 * 11)));
        BigInteger prime = BigInteger.TWO.pow(127).subtract(BigInteger.ONE);
        show(prime.isProbablePrime(10), BigInteger.TEN.modPow(big.mod(prime), prime), BigInteger.TEN.modInverse(prime));
        show(Double.MIN_VALUE, 2e23, 1.0E-5f, Double.parseDouble("0x1.8p1"), Float.float16ToFloat(Float.floatToFloat16(0.1f)));
        show(Long.toUnsignedString(-1, 36), Long.divideUnsigned(-1, 7), Integer.compress(0xCAFEBABE, 0xFF00FFF0), Math.unsignedMultiplyHigh(-1, -1));
        show(new Random(42).nextGaussian(), new SplittableRandom(1).nextLong());
        show(java.util.random.RandomGeneratorFactory.of("L64X128MixRandom").create(3L).nextInt(1000));
    }

    static void dates() throws ParseException {
        ZonedDateTime spring = ZonedDateTime.of(2024, 3, 31, 2, 30, 0, 0, ZoneId.of("Europe/Berlin"));
        show(spring, spring.withZoneSameInstant(ZoneId.of("Asia/Kolkata")), ZoneId.getAvailableZoneIds().size() > 500);
        show(spring.format(DateTimeFormatter.ofLocalizedDateTime(FormatStyle.FULL)), spring.format(DateTimeFormatter.RFC_1123_DATE_TIME));
        show(LocalDate.parse("3 March 2021", DateTimeFormatter.ofPattern("d MMMM uuuu")).with(TemporalAdjusters.lastInMonth(DayOfWeek.FRIDAY)));
        show(Period.between(LocalDate.of(2000, 2, 29), spring.toLocalDate()), Duration.parse("P1DT2H").toMinutes(), spring.get(WeekFields.of(Locale.US).weekOfYear()));
        show(JapaneseDate.from(spring), HijrahDate.from(spring), ThaiBuddhistDate.from(spring));
        SimpleDateFormat old = new SimpleDateFormat("EEE, d MMM yyyy hh:mm a zzzz");
        old.setTimeZone(TimeZone.getTimeZone("America/New_York"));
        show(old.format(new Date(1e12 > 0 ? 1_000_000_000_000L : 0)), new Date(0), new SimpleDateFormat("yyyy-MM-dd z").parse("1999-12-31 PST").getTime());
        System.out.printf("%tF %<tT %<tB %<tZ%n", new GregorianCalendar(1582, Calendar.OCTOBER, 15));
        try {
            LocalDate.parse("2023-02-29");
        } catch (DateTimeParseException wrong) {
            show(wrong);
        }
    }

    static void text() {
        show(Pattern.compile("(?<word>\\p{L}+)\\s+\\k<word>", Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE).matcher("Été été").replaceAll("${word}"));
        show((Object) "e\u0301🇩🇪👍🏽".split("\\b{g}"), "αβγ".matches("\\p{IsGreek}+"), "é".matches("\\N{LATIN SMALL LETTER E WITH ACUTE}"));
        show(Normalizer.normalize("ﬁé①", Normalizer.Form.NFKD).codePoints().boxed().toList(), Character.getName(0x2603), Character.UnicodeScript.of(0x4E00));
        List<String> words = new ArrayList<>(List.of("peach", "Péché", "pêche", "Zebra", "apple"));
        words.sort(Collator.getInstance());
        BreakIterator sentences = BreakIterator.getSentenceInstance();
        sentences.setText("One goes. Two? Three.");
        show(words, sentences.next(), sentences.next(), new Bidi("abc אבג", 0).getRunCount(), java.net.IDN.toASCII("bücher.example"));
        show("TITLE İ ΟΔΟΣ".toLowerCase(Locale.of("tr")), " a\\tb\n  c".stripIndent().translateEscapes().indent(2));
        Scanner scanner = new Scanner("1,234 0x 3.5e2 true\nrest of it");
        show(scanner.nextInt(), scanner.hasNextInt(), scanner.next(), scanner.nextDouble(), scanner.nextBoolean(), scanner.nextLine(), scanner.tokens().toList());
    }

    static void locales() {
        LocalDate day = LocalDate.of(2024, 3, 5);
        for (String tag : "en-GB en-IN de-DE de-CH fr-FR fr-CA es-ES it-IT pt-BR nl-NL sv-SE pl-PL ru-RU tr-TR ja-JP zh-CN ko-KR hi-IN ar-EG".split(" ")) {
            Locale locale = Locale.forLanguageTag(tag);
            show(String.format(locale, "%,.2f", 1234567.891), NumberFormat.getCurrencyInstance(locale).format(-9.5),
                    day.format(DateTimeFormatter.ofLocalizedDate(FormatStyle.FULL).withLocale(locale)),
                    locale.getDisplayName(), Locale.US.getDisplayCountry(locale), Calendar.getInstance(locale).getFirstDayOfWeek());
        }
        List<String> words = new ArrayList<>(List.of("öl", "zon", "ost"));
        words.sort(Collator.getInstance(Locale.of("sv")));
        show(words, new Scanner("1.234,5").useLocale(Locale.GERMANY).nextDouble());
    }
}
