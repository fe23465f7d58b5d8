package dev.waybill.gcs;

import com.google.api.client.http.HttpRequest;
import com.google.auth.Retryable;
import com.google.auth.oauth2.AccessToken;
import com.google.auth.oauth2.GoogleCredentials;
import com.google.auth.oauth2.OAuth2Credentials;
import com.google.auth.oauth2.ServiceAccountCredentials;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.storage.StoreException;
import dev.waybill.api.storage.StoreException.Kind;
import dev.waybill.api.storage.StoreUrl;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Who asks the JSON API.
 *
 * @param credentials null for anyone
 * @param remedy what to do if they are refused
 */
record GcsLogin(@Nullable OAuth2Credentials credentials, String remedy) {
  private static final String SCOPE = "https://www.googleapis.com/auth/devstorage.read_write";
  private static final String KEY_FILE = "GOOGLE_APPLICATION_CREDENTIALS";

  /** Finds the application default credentials, or throws. */
  interface Chain {
    GoogleCredentials find() throws IOException;
  }

  static GcsLogin of(StoreUrl url, Map<String, String> environment, Chain chain) {
    Map<String, String> given = url.settings();
    if (Boolean.TRUE.equals(url.flag("anonymous"))) {
      return new GcsLogin(null, "it is not public, so remove anonymous=true");
    }
    String token = given.get("access_token");
    if (token != null) {
      return new GcsLogin(
          OAuth2Credentials.create(new AccessToken(token.strip(), null)),
          "check that access_token has not expired, and what it may do in this bucket");
    }
    String file = given.get("credentials_file");
    if (file != null) {
      return new GcsLogin(
          serviceAccount(url, file).createScoped(SCOPE),
          "check the service account's key, and what it may do in this bucket");
    }
    try {
      return new GcsLogin(
          chain.find().createScoped(SCOPE),
          "check what the application default credentials may do in this bucket, or run gcloud auth application-default login; for a public one add ?anonymous=true");
    } catch (IOException | IllegalArgumentException e) {
      if (!environment.getOrDefault(KEY_FILE, "").isEmpty()) {
        throw url.invalid(KEY_FILE + " names no readable file of credentials; correct or unset it");
      }
      return new GcsLogin(
          null,
          "no credentials were found, so set "
              + KEY_FILE
              + ", or run gcloud auth application-default login");
    }
  }

  private static ServiceAccountCredentials serviceAccount(StoreUrl url, String file) {
    byte[] json;
    try {
      json = Files.readAllBytes(Path.of(file));
    } catch (IOException e) {
      // The name is not repeated, in case the key itself was given in its place.
      throw new LoadException(
          ErrorCode.INVALID_OPTION, url + ": cannot read credentials_file; check its path");
    }
    try {
      return ServiceAccountCredentials.fromStream(new ByteArrayInputStream(json));
    } catch (IOException | IllegalArgumentException e) {
      throw url.invalid(
          Texts.quote(file) + " is no service account's key; download the key again, as JSON");
    }
  }

  /** Adds a token, which is renewed when it is about to expire. */
  void sign(HttpRequest request) throws StoreException {
    if (credentials == null) {
      return;
    }
    try {
      credentials.getRequestMetadata(request.getUrl().toURI()).forEach(request.getHeaders()::set);
    } catch (IOException e) {
      StoreException network = StoreException.ofNetwork(e);
      boolean passing =
          network.kind() == Kind.UNREACHABLE
              || (e instanceof Retryable known && known.isRetryable());
      throw new StoreException(passing ? network.kind() : Kind.DENIED, "Google gave no token");
    }
  }

  @Override
  public String toString() {
    return remedy;
  }
}
