package dev.waybill.cli;

import dev.waybill.api.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The passwords on a command line, wherever they stand: a mistyped option may hold one too. */
final class Secrets {
  private static final Pattern URL_START = Pattern.compile("[A-Za-z][A-Za-z0-9+:]{1,40}://|jdbc:");

  private final List<Location> locations;

  private Secrets(List<Location> locations) {
    this.locations = locations;
  }

  static Secrets in(List<String> arguments) {
    List<Location> locations = new ArrayList<>();
    for (String argument : arguments) {
      locations.add(Location.of(argument));
      Matcher start = URL_START.matcher(argument);
      while (start.find()) {
        locations.add(Location.of(argument.substring(start.start())));
      }
    }
    return new Secrets(locations);
  }

  String redact(String message) {
    String result = message;
    for (Location location : locations) {
      result = location.redact(result);
    }
    return result;
  }
}
