import java.io.*;
import java.lang.foreign.*;
import java.net.*;
import java.nio.*;
import java.nio.charset.*;
import java.security.*;
import java.security.spec.*;
import java.util.*;
import java.util.jar.*;
import java.util.zip.*;
import javax.crypto.*;
import javax.crypto.spec.*;

/** Charsets, buffers, compression, digests and ciphers. */
public class Bytes {
    static final byte[] TEXT = "Siphon, siphon, größer siphon. ".repeat(40).getBytes(StandardCharsets.UTF_8);

    static void show(Object... values) {
        System.out.println(Arrays.stream(values).map(it -> it instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : it).toList());
    }

    public static void main(String[] args) throws Exception {
        charsets();
        buffers();
        compression();
        secrets();
        addresses();
    }

    static void charsets() {
        for (String name : "UTF-16 UTF-32LE latin1 ASCII windows-1252 ISO-8859-15 KOI8-R IBM437 Shift_JIS GBK EUC-KR Big5 IBM037 x-MacRoman ISO-2022-JP".split(" ")) {
            byte[] bytes = "aé€я日".getBytes(Charset.forName(name));
            show(Charset.forName(name), bytes, new String(bytes, Charset.forName(name)));
        }
        try {
            StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(new byte[] {'a', (byte) 0xC3}));
        } catch (CharacterCodingException wrong) {
            show(wrong, Charset.isSupported("nope"), Charset.defaultCharset());
        }
        show(Base64.getMimeEncoder().encodeToString(Arrays.copyOf(TEXT, 20)), UUID.nameUUIDFromBytes(TEXT), UUID.randomUUID().version());
    }

    static void buffers() {
        ByteBuffer direct = ByteBuffer.allocateDirect(32).putLong(0x0102030405060708L).put((byte) 9).putDouble(1.5).flip();
        int[] ints = new int[4];
        direct.asIntBuffer().get(ints);
        show(Arrays.toString(ints), direct.order(ByteOrder.LITTLE_ENDIAN).getInt(1), direct.mismatch(ByteBuffer.wrap(new byte[] {1, 2, 4})));
        MemorySegment segment;
        try (Arena arena = Arena.ofConfined()) {
            segment = arena.allocateFrom("héllo");
            show(segment.byteSize(), segment.getString(0), arena.allocateFrom(ValueLayout.JAVA_INT, 1, 2).toArray(ValueLayout.JAVA_BYTE));
        }
        try (Arena arena = Arena.ofShared()) {
            show(arena.allocate(100).fill((byte) 7).get(ValueLayout.JAVA_SHORT, 98));
        }
        try {
            segment.get(ValueLayout.JAVA_BYTE, 0);
        } catch (IllegalStateException closed) {
            show(closed);
        }
    }

    static void compression() throws Exception {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(TEXT);
        }
        show(packed.size() < 100, Arrays.equals(TEXT, new GZIPInputStream(new ByteArrayInputStream(packed.toByteArray())).readAllBytes()));
        for (Checksum sum : List.of(new CRC32(), new CRC32C(), new Adler32())) {
            sum.update(TEXT);
            sum.update(ByteBuffer.allocateDirect(5));
            show(sum.getValue());
        }
        packed.reset();
        Manifest manifest = new Manifest(new ByteArrayInputStream("Manifest-Version: 1.0\nMain-Class: A\n".getBytes()));
        try (JarOutputStream jar = new JarOutputStream(packed, manifest)) {
            jar.putNextEntry(new ZipEntry("é/a.txt"));
            jar.write(TEXT);
        }
        JarInputStream jar = new JarInputStream(new ByteArrayInputStream(packed.toByteArray()));
        show(jar.getManifest().getMainAttributes().getValue("Main-Class"), jar.getNextEntry(), jar.readAllBytes().length);
        try {
            new InflaterInputStream(new ByteArrayInputStream(TEXT)).read();
        } catch (ZipException wrong) {
            show(wrong);
        }
    }

    static void secrets() throws Exception {
        for (String name : List.of("MD5", "SHA-1", "SHA-256", "SHA-512", "SHA3-256")) {
            show(MessageDigest.getInstance(name).digest(TEXT));
        }
        SecretKeySpec key = new SecretKeySpec(TEXT, 0, 32, "AES");
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(key);
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(Cipher.ENCRYPT_MODE, key, new GCMParameterSpec(128, new byte[12]));
        show(mac.doFinal(TEXT), cipher.doFinal(TEXT, 0, 20));
        show(SecretKeyFactory.getInstance("PBKDF2WithHmacSHA1").generateSecret(new PBEKeySpec("pw".toCharArray(), TEXT, 10, 128)).getEncoded());
        SecureRandom random = new SecureRandom();
        show(random.getAlgorithm(), random.nextLong() != random.nextLong(), random.generateSeed(8).length, SecureRandom.getInstanceStrong().nextInt(1));
        show(SecureRandom.getInstance("DRBG").nextInt(1), SecureRandom.getInstance("SHA1PRNG").nextInt(1), KeyGenerator.getInstance("AES").generateKey().getEncoded().length);
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(512);
        KeyPair pair = generator.generateKeyPair();
        Signature signature = Signature.getInstance("SHA256withRSA");
        signature.initSign(pair.getPrivate());
        signature.update(TEXT);
        byte[] signed = signature.sign();
        signature.initVerify(pair.getPublic());
        signature.update(TEXT);
        show(signature.verify(signed));
        try {
            MessageDigest.getInstance("nope");
        } catch (NoSuchAlgorithmException none) {
            show(none);
        }
    }

    static void addresses() throws Exception {
        URI uri = URI.create("https://example.org/a/b/../c?q=%C3%A9#top");
        show(uri.normalize(), uri.getQuery(), uri.resolve("d").toURL(), uri.toURL().getDefaultPort(), URLEncoder.encode("a b&é", "UTF-8"));
        show(InetAddress.getByName("192.0.2.1"), InetAddress.getLoopbackAddress(), InetAddress.ofLiteral("::1"), URLConnection.guessContentTypeFromName("a.html"));
    }
}
