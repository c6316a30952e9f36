package sun.net.www.protocol.jrt;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import jdk.internal.module.Packs;
import sun.net.www.ParseUtil;
import sun.net.www.URLConnection;

/** Stands in for the JDK's class of this name, and serves {@code jrt:/module/path} from the packs. */
public class JavaRuntimeURLConnection extends URLConnection {
    private byte[] contents;

    JavaRuntimeURLConnection(URL url) throws IOException {
        super(url);
    }

    @Override
    public synchronized void connect() throws IOException {
        if (connected) {
            return;
        }
        String[] parts = url.getPath().split("/", 3);
        contents = parts.length == 3 ? Packs.read(parts[1], ParseUtil.decode(parts[2])) : null;
        if (contents == null) {
            throw new IOException(url + " not found");
        }
        connected = true;
    }

    @Override
    public InputStream getInputStream() throws IOException {
        connect();
        return new ByteArrayInputStream(contents);
    }

    @Override
    public int getContentLength() {
        try {
            connect();
            return contents.length;
        } catch (IOException missing) {
            return -1;
        }
    }

    @Override
    public long getContentLengthLong() {
        return getContentLength();
    }
}
