import com.google.gson.*;
import com.google.gson.annotations.SerializedName;
import com.google.gson.reflect.TypeToken;
import java.util.*;

public class UsesGson {
    enum Size { @SerializedName("s") SMALL, LARGE }

    record Owner(String name, int age) {}

    /** It has no constructor without parameters, so Gson makes it with Unsafe, and legs stays 0. */
    static class Pet {
        final String name;
        int legs = 4;
        Size size;
        Owner owner;
        java.sql.Date born;

        Pet(String name) {
            this.name = name;
        }
    }

    public static void main(String[] args) {
        Gson gson = new GsonBuilder().setPrettyPrinting().serializeNulls().create();
        List<Pet> pets = gson.fromJson("[{name: 'Tom', size: s, owner: {name: '<Ann>', age: 7}, born: 'Feb 3, 2011'}, {}]", new TypeToken<List<Pet>>() {}.getType());
        System.out.println(gson.toJson(pets));
        System.out.println(JsonParser.parseString("{\"a\": [1, 2.5e3, null]}").getAsJsonObject().get("a"));
        try {
            gson.fromJson("{legs: many}", Pet.class);
        } catch (JsonSyntaxException wrong) {
            System.out.println(wrong.getMessage());
        }
    }
}
