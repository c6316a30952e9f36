import com.fasterxml.jackson.annotation.*;
import com.fasterxml.jackson.core.*;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.*;
import java.math.BigDecimal;
import java.util.*;

public class UsesJackson {
    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    @JsonSubTypes({@JsonSubTypes.Type(Circle.class), @JsonSubTypes.Type(Label.class)})
    sealed interface Shape {}

    record Circle(double radius) implements Shape {}

    record Label(@JsonProperty("says") String text, List<Integer> at) implements Shape {}

    @JsonPropertyOrder(alphabetic = true)
    public static class Drawing {
        public List<Shape> shapes;
        public BigDecimal price;
        public java.sql.Timestamp saved;

        @JsonFormat(pattern = "yyyy-MM-dd", timezone = "UTC")
        public Date made;
    }

    public static void main(String[] args) throws Exception {
        ObjectMapper mapper = new ObjectMapper().findAndRegisterModules();
        Drawing drawing = new Drawing();
        drawing.shapes = List.of(new Circle(1.5), new Label("a \"b\"", List.of(1, 2)));
        drawing.price = new BigDecimal("12.50");
        drawing.saved = new java.sql.Timestamp(1234);
        drawing.made = new Date(86_400_000L);
        String json = mapper.writerWithDefaultPrettyPrinter().writeValueAsString(drawing);
        System.out.println(json);
        System.out.println(mapper.readValue(json, Drawing.class).shapes + " " + mapper.readTree(json).at("/shapes/1/at/1"));
        System.out.println(mapper.readValue("{\"a\":[1,2]}", new TypeReference<Map<String, Set<Long>>>() {}) + " " + mapper.version());
        try {
            mapper.readValue("{\"prize\": 1}", Drawing.class);
        } catch (JacksonException unknown) {
            System.out.println(unknown.getOriginalMessage());
        }
    }
}
