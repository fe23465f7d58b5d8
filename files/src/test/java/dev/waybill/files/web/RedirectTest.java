package dev.waybill.files.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.storage.StoreException;
import java.net.URI;
import org.junit.jupiter.api.Test;

class RedirectTest {
  private static final URI FROM = URI.create("https://127.0.0.1/in/a.csv?x=1");

  @Test
  void leadsWhereABrowserWouldGo() throws StoreException {
    assertThat(Reply.redirect(FROM, "b c.csv")).hasToString("https://127.0.0.1/in/b%20c.csv");
    assertThat(Reply.redirect(FROM, "?x=2")).hasToString("https://127.0.0.1/in/a.csv?x=2");
  }

  @Test
  void neverLeavesHttps() {
    for (String location : new String[] {"http://127.0.0.1/a.csv", "file:///a.csv"}) {
      assertThatThrownBy(() -> Reply.redirect(FROM, location)).hasMessageContaining("not HTTPS");
    }
  }
}
