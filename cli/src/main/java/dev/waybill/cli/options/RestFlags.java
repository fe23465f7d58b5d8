package dev.waybill.cli.options;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.options.RestOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to read a web API. */
public final class RestFlags {
  @Option(
      names = "--token-env",
      paramLabel = "VARIABLE",
      description = "Send this environment variable as a bearer token.")
  @Nullable String tokenVariable;

  @Option(
      names = "--header-env",
      paramLabel = "NAME=VARIABLE",
      description = "Send an environment variable as a header. Repeatable.")
  List<String> headerVariables = new ArrayList<>();

  @Option(
      names = "--http-header",
      paramLabel = "NAME=VALUE",
      description = "Send a header. Repeatable.")
  List<String> headers = new ArrayList<>();

  @Option(
      names = "--next-url",
      paramLabel = "PATH",
      description = "Page by the URL at this place. Default: the reply's next link.")
  @Nullable String nextUrl;

  @Option(
      names = "--page-token",
      paramLabel = "NAME=PATH",
      description = "Page by sending the cursor at this place as a parameter.")
  @Nullable String pageToken;

  @Option(
      names = "--page-offset",
      paramLabel = "NAME",
      description = "Page by a parameter that counts records.")
  @Nullable String pageOffset;

  @Option(
      names = "--page-number",
      paramLabel = "NAME",
      description = "Page by a parameter that counts pages, from its value in the URL.")
  @Nullable String pageNumber;

  @Option(names = "--single-page", description = "Read the first page only.")
  boolean singlePage;

  @Option(
      names = "--more-pages",
      paramLabel = "PATH",
      description = "Stop when the value at this place is false or null.")
  @Nullable String morePages;

  @Option(
      names = "--allow-early-end",
      description = "Load the pages that come, though the API counts more or ends in doubt.")
  boolean allowEarlyEnd;

  @Option(
      names = "--cursor-parameter",
      paramLabel = "NAME",
      description = "Send the last value of --cursor as this parameter.")
  @Nullable String cursorParameter;

  @Option(
      names = "--http-timeout",
      paramLabel = "N",
      description = "The seconds that the server may stay silent. Default: 60.")
  @Nullable Integer timeout;

  @Option(
      names = "--http-retries",
      paramLabel = "N",
      description = "How often a request is tried again. Default: 8.")
  @Nullable Integer retries;

  public RestOptions options() {
    RestOptions.Builder options =
        RestOptions.builder()
            .tokenVariable(tokenVariable)
            .nextUrl(nextUrl)
            .pageOffset(pageOffset)
            .pageNumber(pageNumber)
            .singlePage(singlePage)
            .morePages(morePages)
            .allowEarlyEnd(allowEarlyEnd)
            .cursorParameter(cursorParameter)
            .timeout(timeout == null ? null : Duration.ofSeconds(timeout))
            .retries(retries);
    for (String header : headers) {
      String[] pair = pair("--http-header", header, "Accept=application/json");
      options.header(pair[0], pair[1]);
    }
    for (String header : headerVariables) {
      String[] pair = pair("--header-env", header, "X-Api-Key=SHOP_KEY");
      options.headerVariable(pair[0], pair[1]);
    }
    if (pageToken != null) {
      String[] pair = pair("--page-token", pageToken, "cursor=meta.next_cursor");
      options.pageToken(pair[0], pair[1]);
    }
    return options.build();
  }

  /** The message leaves out the text, which may be a secret. */
  private static String[] pair(String option, String text, String example) {
    String[] pair = text.split("=", 2);
    if (pair.length < 2 || pair[0].isEmpty()) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "%1$s lacks a name or a value; write it as in %1$s %2$s".formatted(option, example));
    }
    return pair;
  }
}
