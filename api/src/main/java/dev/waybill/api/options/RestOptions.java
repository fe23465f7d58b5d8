package dev.waybill.api.options;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How to read a {@code rest:} source. A path names a place in a reply, as {@code data.items} or as
 * a JSON Pointer. Without a way of paging, the links that replies give are followed.
 *
 * @param records the path of the records; null to take an array that is the reply or has a usual
 *     name
 * @param headers by name, their values
 * @param headerVariables by name, the environment variables that hold their values
 * @param tokenVariable the environment variable that holds a bearer token
 * @param nextUrl the path of the next page's URL
 * @param pageToken the way to page by a token from each reply
 * @param pageOffset the parameter that counts the records to pass over
 * @param pageNumber the parameter that counts pages, from its value in the URL
 * @param morePages the path of a value that is false or null on the last page
 * @param allowEarlyEnd whether to take the pages for all, though the API counts more records or
 *     does not confirm their end
 * @param cursorParameter the parameter that takes the last value of the load's cursor
 */
public record RestOptions(
    @Nullable String records,
    Map<String, String> headers,
    Map<String, String> headerVariables,
    @Nullable String tokenVariable,
    @Nullable String nextUrl,
    @Nullable PageToken pageToken,
    @Nullable String pageOffset,
    @Nullable String pageNumber,
    boolean singlePage,
    @Nullable String morePages,
    boolean allowEarlyEnd,
    @Nullable String cursorParameter,
    @Nullable Duration timeout,
    @Nullable Integer retries) {

  public static final RestOptions DEFAULT = builder().build();

  /** The value at a path of each reply is sent as a parameter of the next request. */
  public record PageToken(String parameter, String path) {}

  public static Builder builder() {
    return new Builder();
  }

  /** Whether no option is given. Every load asks, and {@code equals} is slow to start. */
  public boolean isDefault() {
    Object[] values = {
      records,
      tokenVariable,
      nextUrl,
      pageToken,
      pageOffset,
      pageNumber,
      morePages,
      cursorParameter,
      timeout,
      retries
    };
    for (Object value : values) {
      if (value != null) {
        return false;
      }
    }
    return headers.isEmpty() && headerVariables.isEmpty() && !singlePage && !allowEarlyEnd;
  }

  /** Leaves out the values, for a header's may be a secret. */
  @Override
  public String toString() {
    return "RestOptions";
  }

  /** Collects {@link RestOptions}. */
  public static final class Builder {
    private final Map<String, String> headers = new LinkedHashMap<>();
    private final Map<String, String> headerVariables = new LinkedHashMap<>();
    private @Nullable String records;
    private @Nullable String tokenVariable;
    private @Nullable String nextUrl;
    private @Nullable PageToken pageToken;
    private @Nullable String pageOffset;
    private @Nullable String pageNumber;
    private boolean singlePage;
    private @Nullable String morePages;
    private boolean allowEarlyEnd;
    private @Nullable String cursorParameter;
    private @Nullable Duration timeout;
    private @Nullable Integer retries;

    private Builder() {}

    public Builder records(@Nullable String path) {
      records = path;
      return this;
    }

    public Builder header(String name, String value) {
      headers.put(name, value);
      return this;
    }

    public Builder headerVariable(String name, String variable) {
      headerVariables.put(name, variable);
      return this;
    }

    public Builder tokenVariable(@Nullable String variable) {
      tokenVariable = variable;
      return this;
    }

    public Builder nextUrl(@Nullable String path) {
      nextUrl = path;
      return this;
    }

    public Builder pageToken(String parameter, String path) {
      pageToken = new PageToken(parameter, path);
      return this;
    }

    public Builder pageOffset(@Nullable String parameter) {
      pageOffset = parameter;
      return this;
    }

    public Builder pageNumber(@Nullable String parameter) {
      pageNumber = parameter;
      return this;
    }

    public Builder singlePage(boolean singlePage) {
      this.singlePage = singlePage;
      return this;
    }

    public Builder morePages(@Nullable String path) {
      morePages = path;
      return this;
    }

    public Builder allowEarlyEnd(boolean allowEarlyEnd) {
      this.allowEarlyEnd = allowEarlyEnd;
      return this;
    }

    public Builder cursorParameter(@Nullable String parameter) {
      cursorParameter = parameter;
      return this;
    }

    /** How long the server may stay silent. By default, a minute. */
    public Builder timeout(@Nullable Duration timeout) {
      this.timeout = timeout;
      return this;
    }

    /** How often a request is tried again. By default, 8 times. */
    public Builder retries(@Nullable Integer retries) {
      this.retries = retries;
      return this;
    }

    public RestOptions build() {
      return new RestOptions(
          records,
          Map.copyOf(headers),
          Map.copyOf(headerVariables),
          tokenVariable,
          nextUrl,
          pageToken,
          pageOffset,
          pageNumber,
          singlePage,
          morePages,
          allowEarlyEnd,
          cursorParameter,
          timeout,
          retries);
    }
  }
}
