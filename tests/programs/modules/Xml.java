import java.io.*;
import javax.xml.XMLConstants;
import javax.xml.parsers.*;
import javax.xml.stream.*;
import javax.xml.transform.*;
import javax.xml.transform.stream.*;
import javax.xml.validation.SchemaFactory;
import javax.xml.xpath.XPathFactory;
import org.w3c.dom.Document;
import org.xml.sax.*;
import org.xml.sax.helpers.DefaultHandler;

/** java.xml: each kind of parser, XPath, a schema, and a style sheet, which is compiled to a class in a module of its own. */
public class Xml {
    static final String SHELF = "<shelf><book year='1999'>Caf&#233;s</book><book year='2011'>Frames &amp; words</book></shelf>";

    static StreamSource source(String text) {
        return new StreamSource(new StringReader(text));
    }

    public static void main(String[] args) throws Exception {
        Document document = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(new InputSource(new StringReader(SHELF)));
        System.out.println(document.getElementsByTagName("book").item(1).getTextContent());
        System.out.println(XPathFactory.newInstance().newXPath().evaluate("sum(//book/@year)", document));
        try {
            SAXParserFactory.newInstance().newSAXParser().parse(new InputSource(new StringReader("<a><b></a>")), new DefaultHandler());
        } catch (SAXParseException malformed) {
            System.out.println(malformed.getColumnNumber() + ": " + malformed.getMessage());
        }
        XMLStreamReader reader = XMLInputFactory.newInstance().createXMLStreamReader(new StringReader(SHELF));
        while (reader.hasNext()) {
            if (reader.next() == XMLStreamConstants.START_ELEMENT) {
                System.out.println(reader.getLocalName() + " " + reader.getAttributeCount());
            }
        }
        String schema = "<schema xmlns='http://www.w3.org/2001/XMLSchema'><element name='year' type='int'/></schema>";
        try {
            SchemaFactory.newInstance(XMLConstants.W3C_XML_SCHEMA_NS_URI).newSchema(source(schema)).newValidator().validate(source("<year>x</year>"));
        } catch (SAXException invalid) {
            System.out.println(invalid.getMessage());
        }
        Transformer latestFirst = TransformerFactory.newInstance().newTransformer(source("""
                <stylesheet version='1.0' xmlns='http://www.w3.org/1999/XSL/Transform'><output method='text'/>
                  <template match='/'><for-each select='//book'><sort select='@year' order='descending' data-type='number'/>
                    <value-of select='concat(@year, ":", string-length(.), " ")'/></for-each></template>
                </stylesheet>"""));
        StringWriter text = new StringWriter();
        latestFirst.transform(source(SHELF), new StreamResult(text));
        System.out.println(text.toString().trim());
    }
}
