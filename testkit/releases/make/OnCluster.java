import dev.waybill.Load;
import dev.waybill.api.Mode;
import dev.waybill.testkit.LocalCluster;

/** {@code SOURCE TARGET TABLE}: appends through the tasks of a cluster. */
public class OnCluster {
  public static void main(String[] arguments) {
    Load.from(arguments[0])
        .to(arguments[1])
        .table(arguments[2])
        .mode(Mode.APPEND)
        .on(new LocalCluster(2))
        .run();
  }
}
