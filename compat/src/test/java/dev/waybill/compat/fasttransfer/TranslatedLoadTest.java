package dev.waybill.compat.fasttransfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.ServerUrl;
import dev.waybill.sql.analysis.ForeignQuery;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Command lines, as far as the load that they stand for. They have {@code |} between words. */
class TranslatedLoadTest {
  private static final String FILE = "-c|duckdb|-i|:memory:|-q|FROM 'f.csv'|";
  private static final String INTO = "-C|pgcopy|-I|db|-T|t|";

  @TempDir Path folder;
  private boolean onWindows;
  private Set<String> variables = Set.of();

  private TranslatedLoad translate(String line) {
    TranslatedLoad translation =
        new TranslatedLoad(
            new FastTransferFlags(List.of(line.split("\\|"))),
            new HostEnvironment(16, onWindows, variables, folder));
    translation.arguments().toLoad().validate();
    return translation;
  }

  private String option(String name, String line) {
    List<String> arguments = translate(line).arguments().list();
    return arguments.contains(name) ? arguments.get(arguments.indexOf(name) + 1) : "none";
  }

  @Test
  void everyFlagHasItsLongNameInAnyCaseAndItsLetter() {
    for (String pair :
        ("c sourceconnectiontype,g sourceconnectstring,n sourcedsn,p sourceprovider,i sourceserver,"
                + "u sourceuser,x sourcepassword,a sourcetrusted,d sourcedatabase,s sourceschema,"
                + "t sourcetable,q query,f fileinput,C targetconnectiontype,I targetserver,"
                + "U targetuser,X targetpassword,A targettrusted,D targetdatabase,S targetschema,"
                + "T targettable,M parallelmethod,M method,K distributeKeyColumn,Q datadrivenquery,"
                + "P degree,L loadmode,N mapmethod,B batchsize,W useworktables,R runid,"
                + "O settingsfile,? help")
            .split(",", -1)) {
      String name = "--" + pair.substring(2);
      assertThat(Flag.named("-" + pair.charAt(0)))
          .as(pair)
          .isNotNull()
          .isEqualTo(Flag.named(name))
          .isEqualTo(Flag.named(name.toUpperCase(Locale.ROOT)));
    }
    assertThat(option("--jobs", FILE + INTO + "--METHOD=ntile|-K:id|-P|-8|-A|false|-U|ann"))
        .isEqualTo("2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * from read_csv('D:\\DATA\\f.csv') rcsv|--method|None",
        "SELECT * FROM read_csv('D:\\f.csv', delim=',', quote='\"', escape='\"', new_line='\\n', skip=0, comment='', header=true, encoding='utf-8', columns={'id': 'BIGINT'}) rcsv",
        "SELECT * from read_csv('D:\\f.csv') rcsv|-M|DataDriven|-K|(id/10000)::int",
        "SELECT * from read_csv('D:\\f.csv') rcsv|-M|DataDriven|-K|(id/10000)::int|-Q|select distinct (ID/10000)::int part from read_csv('D:\\f.csv') x",
        "SELECT * FROM read_csv('D:\\temp\\lineitem*.CSV')|-M|Random|-K|l_orderkey",
        "SELECT * exclude filename FROM read_csv('D:\\dir\\*.CSV', filename=true)|-M|DataDriven|-K|filename|-Q|select file from glob('D:\\dir\\*.CSV')",
        "SELECT id, title_vector::varchar tv from read_csv('\\\\share\\e.csv') limit 100"
      })
  void windowsCommandLinesKeepTheirQuery(String queryAndMethod) {
    onWindows = true;
    TranslatedLoad translation =
        translate(
            "-c|duckdbstream|-i|:memory:|-C|msbulk|-I|localhost\\SS2025|--targettrusted|-D|wiki|-S|dbo|-T|t|-L|Truncate|-q|"
                + queryAndMethod);

    assertThat(translation.arguments().list())
        .containsExactly(
            "--query",
            queryAndMethod.split("\\|", -1)[0],
            "--jobs",
            queryAndMethod.contains("-K") ? "4" : "1",
            "--to",
            "sqlserver://localhost/wiki?instanceName=SS2025&integratedSecurity=true",
            "--table",
            "dbo.t",
            "--mode",
            "replace",
            "--allow-empty",
            "--no-create",
            "--by-position");
  }

  @Test
  void windowsPathsStayAsTheyAre() {
    onWindows = true;
    assertThat(
            option(
                "--query",
                "-c|duckdbstream|-i|:memory:|-C|msbulk|-I|localhost\\SS|-A|-T|t|-M|DataDriven|-K|filename|-q|SELECT * exclude filename FROM read_csv('D:\\dir\\*.CSV', filename=true)|-Q|select file from glob('D:\\dir\\a*.CSV')"))
        .isEqualTo(
            "SELECT * exclude filename FROM read_csv('D:\\dir\\*.CSV', filename=true) WHERE [filename] IN (SELECT [listed_key] FROM (SELECT replace(path, '\\', '/') FROM (select file from glob('D:\\dir\\a*.CSV')) paths(path)) listed(listed_key)) IS TRUE");
    assertThat(translate(INTO + "-c|duckdb|-i|D:\\data\\a.duckdb|-t|s").arguments().list())
        .startsWith("duckdb:D:\\data\\a.duckdb");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          pgsql|-I|db,5433|-D|my shop|-U|ann => postgresql://ann@db:5433/my%20shop
          PGCOPY|-I|[::1]:5433|-A => postgresql://[::1]:5433
          pgcopy|-I|old|-U|old|-D|shop|-G| host = db ; PORT=6;User ID='a;b';SSL Mode=VerifyFull;Maximum Pool Size=9; => postgresql://a%3Bb@db:6/shop?sslmode=verify-full
          adbc_pgsql|-G|uri=postgresql://ann@db/shop => postgresql://ann@db/shop
          msbulk|-I|tcp:db,1444|-U|ann|-X|p => sqlserver://ann:p@db:1444
          msbulk|-I|db\\X,1444 => sqlserver://db:1444
          msbulk|-I|.\\X|-A => sqlserver://localhost?instanceName=X&integratedSecurity=true&authenticationScheme=JavaKerberos
          msbulk|-G|Data Source=(local);Initial Catalog=shop;Integrated Security=SSPI;Encrypt=Optional;TrustServerCertificate=True => sqlserver://localhost/shop?integratedSecurity=true&authenticationScheme=JavaKerberos&encrypt=false&trustServerCertificate=true
          mysqlbulk|-G|Server=db;Port=3307;Database=shop;Uid=ann;Pwd=p;SslMode=Required => mysql://ann:p@db:3307/shop?sslMode=trust
          orabulk|-I|db:1521/shop.example|-U|ann => oracle://ann@db:1521/shop.example
          oradirect|-I|db|-D|shop => oracle://db/shop
          orabulk|-G|Data Source=PROD;User Id=ann;Password=p => jdbc:oracle:thin:ann/"p"@PROD
          duckdb|-I|shop.db|-D|shop => duckdb:shop.db
          """)
  void serversAndConnectStrings(String target, String location) {
    assertThat(option("--to", FILE + "-T|t|-C|" + target)).isEqualTo(location);
  }

  @ParameterizedTest
  @ValueSource(strings = {"pgcopy|-I|db", "msbulk|-I|db\\X", "mysqlbulk|-I|db", "orabulk|-I|PROD"})
  void passwordArrivesWholeAndIsNeverPrinted(String target) {
    String password = "-canary @:/?&;%41+ 'canary";
    String line = FILE + "-T|t|-U|ann|-X|" + password + "|-C|" + target;
    String location = option("--to", line);

    assertThat(
            location.startsWith("jdbc")
                ? location
                : ServerUrl.parse(Location.of(location)).password())
        .contains(password);
    assertThat(translate(line).arguments().toString()).doesNotContain("canary");
  }

  @ParameterizedTest
  @CsvSource({"'',4", "0,16", "-2,8", "-32,1", "3,3", "32,32", "33,16"})
  void degreeOnSixteenCores(String degree, String jobs) {
    assertThat(option("--jobs", FILE + INTO + "-P|" + degree + "|-M|Random|-K|id")).isEqualTo(jobs);
    assertThat(option("--jobs", FILE + INTO + "-P|" + degree + "|-M|None")).isEqualTo("1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          mssql|-t|s|-M|RangeId|-K|id => id
          msoledbsql|-t|s|-M|Physloc => none
          mssql|-t|s|-M|Ntile|-K|name => none
          mssql|-t|s|-M|Timepartition|-K|(at,year,week) => DATEDIFF(day, '19000101', at)
          mysql|-t|s|-M|Timepartition|-K|(at, YEAR) => TO_DAYS(at)
          oraodp|-d|x|-t|s|-M|Rowid => none
          pgcopy|-t|s|-M|Ntile|-K|name => name
          pgcopy|-q|SELECT * FROM s WHERE a > 1|-M|Random|-K|id => id
          pgcopy|-q|SELECT a, b + 1 AS id FROM s|-M|Random|-K|id => id
          pgcopy|-q|SELECT a, b + id FROM s|-M|Random|-K|id => none
          pgcopy|-q|SELECT * FROM s LIMIT 5|-M|Random|-K|id => none
          """)
  void serverIsDividedByTheKeyWhereThatIsSafe(String source, String key) {
    assertThat(option("--split-by", INTO + "-i|db|-c|" + source)).isEqualTo(key);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          SELECT a FROM t; => SELECT a FROM t WHERE k
          SELECT a FROM t WHERE a OR start > 1 GROUP BY a => SELECT a FROM t WHERE (a OR start > 1) AND (k) GROUP BY a
          WITH x AS (FROM t WHERE b) SELECT 'where' FROM x LIMIT 1 => WITH x AS (FROM t WHERE b) SELECT 'where' FROM x WHERE k LIMIT 1
          SELECT a IS DISTINCT FROM b, t.limit FROM t ORDER BY 1 => SELECT a IS DISTINCT FROM b, t.limit FROM t WHERE k ORDER BY 1
          SELECT 1 a UNION ALL SELECT a FROM t => SELECT * FROM (SELECT 1 a UNION ALL SELECT a FROM t) combined WHERE k
          SELECT * EXCEPT (b) FROM t => SELECT * EXCEPT (b) FROM t WHERE k
          FROM t UNION FROM u => SELECT * FROM (FROM t UNION FROM u) combined WHERE k
          """)
  void conditionGoesInsideTheQuery(String query, String expected) {
    assertThat(new ForeignQuery(query).where("k")).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select distinct id from read_csv('a') where id > 1",
        "select distinct id from read_csv('a') order by 1 limit 2",
        "select distinct id from read_csv('A')",
        "select distinct id + 1 from read_csv('a')",
        "select distinct id from read_csv('a') using sample 1",
        "select id from read_csv('a') group by id having count(*) > 1",
        "select id from read_csv('a') except select 1",
        "select id from read_csv('a') join b using (id)"
      })
  void valuesThatMayLeaveKeysOutAreLookedUp(String values) {
    assertThat(
            new ForeignQuery(values)
                .listsEvery("id", new ForeignQuery("SELECT * FROM read_csv('a')")))
        .isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          -c|clickhouse => --sourceconnectiontype "clickhouse" is not supported
          -c|odbc|-n|dsn => --sourcedsn is not supported
          -c|oledb|-p|NZOLEDB => "NZOLEDB" is not supported
          -c|backup_mssql => "backup_mssql" is not supported
          -c|pgsql|-i|db|-t|s|-M|NZDataSlice => cannot be "NZDataSlice"
          -c|mysql|-i|db|-t|s|-M|Physical => Physical does not apply
          -c|duckdb|-i|:memory:|-q|x|-M|Ctid => Ctid does not apply
          -c|duckdb|-i|:memory:|-t|s => nothing to read
          -c|duckdb|-i|:memory:|-q|x|-f|y => give one or the other
          -c|duckdb|-i|:memory:|-f|missing.sql => cannot read --fileinput
          -c|pgsql|-i|db|-t|s|-M|Random => --distributekeycolumn is missing
          -c|pgsql|-i|db|-t|s|-M|Timepartition|-K|day => no key for Timepartition
          -c|pgsql|-i|db|-t|s|-P|many => --degree cannot be "many"
          -c|pgsql|-i|db|-t|s|-L|Upsert => --loadmode cannot be "Upsert"
          -c|pgsql|-i|db|-t|s|-L|Create|--inferdatatype|allvarchar => allvarchar is supported for files
          -c|pgsql|-i|db|-t|s* => has a * in its name
          -c|pgsql|-i|db|-a|-x|canary => takes the place of
          -c|oraodp|-i|db|-a => --sourcetrusted is not supported for oraodp
          -c|pgsql|-i|db\\X => the server "db\\X"
          -c|pgsql|-g|Host=db;Multiplexing=true => the key "Multiplexing" is not supported
          -c|pgsql|-g|Host=db;Password=a;canary=b => the key after the password
          -c|pgsql|-g|Host=db;Password=a;canary => cannot be read from character 20
          -c|pgsql|-x|my|canary => the word after that of --sourcepassword
          -c|pgsql|-x|--sourceuser|ann => --sourcepassword lacks its value
          -c|pgsql|-c|mysql => given twice
          --config|job.yaml => unknown flag --config
          """)
  void whatIsLackingIsRefusedByName(String source, String message) {
    assertThatThrownBy(() -> translate(INTO + source))
        .isInstanceOf(LoadException.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("canary");
  }

  @ParameterizedTest
  @ValueSource(strings = {"clickhousebulk", "hanabulk", "teradata", "nzbulk", "adbc_db2", "mssql"})
  void targetThatIsLackingIsRefusedByName(String type) {
    assertThatThrownBy(() -> translate(FILE + "-I|db|-T|t|-C|" + type))
        .hasMessageContaining("--targetconnectiontype \"%s\" is not supported", type);
  }

  @Test
  void nothingIsIgnoredInSilence() {
    variables = Set.of("PATH", "FASTTRANSFER_SORTEDINPUT");
    List<String> subjects = new ArrayList<>();
    translate(FILE + INTO + "-B|9|-W|--Licence|x|--inferdatatype|best|-K|id|-Q|q|-P|2|--nobanner")
        .warnings()
        .forEach(warning -> subjects.add(warning.replaceFirst(" (is|has) .*", "")));

    assertThat(subjects)
        .containsExactlyInAnyOrder(
            "--batchsize",
            "--useworktables",
            "--license",
            "--inferdatatype",
            "--distributekeycolumn",
            "--datadrivenquery",
            "--degree",
            "the variable FASTTRANSFER_SORTEDINPUT");
  }

  @Test
  void settingsMayOnlyNameTheConsole() throws IOException {
    String settings = "\uFEFF{\"Serilog\": {/* */ \"WriteTo\": [{\"Name\": \"Console\"},%s]}}";
    Files.writeString(folder.resolve("console.json"), settings.formatted(""));
    Files.writeString(
        folder.resolve(SettingsFile.DEFAULT_NAME),
        settings.formatted("{\"Name\": \"MSSqlServer\", \"Args\": {\"Name\": \"x\"}}"));

    assertThat(translate(FILE + INTO + "-O|console.json").warnings()).isEmpty();
    assertThat(translate(FILE + INTO).warnings())
        .singleElement()
        .asString()
        .contains("MSSqlServer");
    assertThatThrownBy(() -> translate(FILE + INTO + "-O|" + SettingsFile.DEFAULT_NAME))
        .hasMessageContaining("to \"MSSqlServer\", but");
  }
}
