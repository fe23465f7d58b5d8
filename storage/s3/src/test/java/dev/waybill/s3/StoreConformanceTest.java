package dev.waybill.s3;

import dev.waybill.testkit.Route;
import dev.waybill.testkit.TestTarget;
import dev.waybill.testkit.storage.S3Server;
import dev.waybill.testkit.suite.OneRoute;
import dev.waybill.testkit.suite.SystemUnderTest;
import dev.waybill.testkit.suite.TargetConformance;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A folder in a bucket. */
@SystemUnderTest("Folder")
@OneRoute(Route.BATCHES)
final class StoreConformanceTest extends TargetConformance {
  private final S3Server.Bucket bucket = S3Server.shared().newBucket();
  private final BucketFolder target;

  StoreConformanceTest(@TempDir Path copies) {
    target = new BucketFolder(bucket, copies);
  }

  @AfterEach
  void closeBucket() {
    target.removeKeptSplits();
    bucket.close();
  }

  @Override
  protected TestTarget target() {
    return target;
  }
}
